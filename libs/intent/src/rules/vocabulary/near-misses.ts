/** Real words that happen to lie a slip away from a repairable one, and so are never repaired. */
export const NEAR_MISSES = new Set(
  `abort accounts afternoons appealed barking bates beating beings bellow belongs bites blow blown blows booth
   cabled cabling caller camping capitol carrier carriers celled chanced chances changelog changer charged charges
   charging cheated clusters collector commands compete competed compute computed computers consent consents
   consoles constants consumer container containers contend contest contests contexts continued continuing copying
   corn costume culled currency death deleted depot destroyed digger direction directives directors disabled
   discord distinct dose drafted dripped editor elder emptied enable enduring errands evenings ever excerpt
   executing executor exited exits expansion expect expected exported extensive extracted fails falling fastest
   filed filer filing fills filming films fines fires fixes flesh fodder folded follower formal fried fries
   functions grouped grout grump hinder hinting hist hiving holder holdings horse hose house houses hundreds hurts
   identifiers imported imports included insider installed integral internal labels lager landing lanes lasting
   leaning leasing ledger lending liberal license licking liens lifting likes limes lined linking links linting
   lions lives loader loading locale locking lodging logger lots march marching massage math member mending message
   messing mining mission mitch modifier monitors moore mornings moths mouths nailed naked never newest nodes
   norman notes noting odder order organizer otter outer owed owner paint painting parameters parent parsing
   passion patch patching pausing phasing pint pints point positions precious preset pretend prevent previews
   printer privileged producer product products raining ranking reacted reacting readings readme remote removed
   renamed replaced reported restarted ringing rotated sampled sang saving scoring seating selector sequences
   serves session sessions settings settling shipped shipping shout sing sister slipped slipping smart smelled
   spares specifics spotting spring springs stair stairs star stare staring stark starred starring stars starter
   stat state stated statements states stating stats status stick sticks sting stocky storing strain strong stuart
   styling suppression tahoe tense termination terse thee theme theses third thought three threw throughput timeout
   tire truncated unread unreadable unwritable upgraded uploads variables variant very waiting weather weeds were
   whale whee wheel white whore witch wording workings works worse wrist writer writings wrote yours`.split(/\s+/),
);
