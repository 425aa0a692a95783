import { clause } from '../production';

/** What no search can do. Most cost much, so that a word counts as such only when it has no other use. */
export const REFUSALS = [
  clause('NOT FILLER? CHANGE (FILLER | FILE)?', {}),
  clause('CHANGE', { fault: 'change' }, 8),
  // The words of a longer order may each have a harmless use, as in "get rid of" and 备份一下.
  clause('CHANGE', (m) => (/ |\p{Script=Han}{3}/u.test(m.text) ? { fault: 'change' } : undefined), 0.2),
  // These compare files with each other, and not one file across hosts.
  clause(
    'ALIKE !THE_FILE (FILES | SYSTEM | USER | GROUP | SIZE | PERM) | CONTENT ALIKE POSSESSIVE FILE',
    { fault: 'inexpressible' },
    0.5,
  ),
  // A link's target, or where to put something.
  clause('TOWARDS (FILE | DIR)? path | SYMLINK TO path', { fault: 'inexpressible' }, 0.9),
  clause('&START path OUGHT &(OWNED | mode | grant)', { fault: 'change' }, 0.5),
  clause(
    'NAME INSIDE? (CONTAIN | WITH) TIME',
    (m) => (m.has('CONTAIN') || /^\p{Script=Han}/u.test(m.text) ? { fault: 'inexpressible' } : undefined),
    0.5,
  ),
  clause('NAME WITH numeral LETTERS !(literal | value)', { fault: 'inexpressible' }, -1),
  // Names are tested with globs only.
  clause('FILE? NAME NOT? (MATCH | BY | WITH) REGEX literal', { fault: 'inexpressible' }, 0),
  clause(
    'NOT? MATCH REGEX literal',
    (m) => (/^\^?\.\*.*\\\.\S+$/.test(m.get('literal').text) ? { fault: 'inexpressible' } : undefined),
    0.9,
  ),
  clause('WITH NOT SUBDIRS | WITHOUT SUBDIRS POSSESSIVE DIR', { fault: 'inexpressible' }, 0.5),
  clause('UNPAIRED (names | FILE) | PER (DIR | SUBDIRS) INSIDE? FILLER* &SORT', { fault: 'inexpressible' }, 0.3),
  clause('COMPARE (IN | TO | AS) (fileName | KIND)', { fault: 'inexpressible' }),
  // These are nouns too ("zip files"), and verbs only at the start and before their object.
  clause(
    '&START (FILLER | AND)* (ORDER !PAST &(path | OBJECT) | !EMPTY ORDER !PAST &(&literal fileName | !GLUE PLURAL_LOGS)) | AND FILLER? ORDER !PAST &OBJECT',
    { fault: 'change' },
    -4,
  ),
  // These leave something out of a search, unless they are all that is asked.
  clause('&START FILLER* REMOVAL (skipped | ERRORS | EMPTY? (DIRS | FILE)) span? IN path', { fault: 'change' }, -4),
  clause(
    'paths DIR? INSIDE POSSESSIVE skipped REMOVAL &(END | STOP)',
    (m) => (/[,，]/.test(m.text) ? undefined : { fault: 'change' }),
    -4,
  ),
  clause(
    '&START FILLER* GIVE ((people | account) (rights | PERM) | (grant | rights) (TO | ON))',
    { fault: 'change' },
    -4,
  ),
  // What "search for echo in /opt" seeks happens to be a word of no weight.
  clause(
    '(FOR | FIND | SEARCH) !(FILE | names | path) (SHOW | OUTPUT | STYLE | FIND | IDLE) &(IN | END)',
    (m) =>
      /^\S+ (?:for )?\w+$/.test(m.text) && !/ (?:out|output|found|match\w*)$/.test(m.text)
        ? { fault: 'name-or-text' }
        : undefined,
    0.5,
  ),
  clause(
    '(ONLY | EXACTLY | WITH) count LINES POSSESSIVE? &FILE | (RECENT | FIRST | TOP) count LINES &(END | STOP | IN)',
    { fault: 'inexpressible' },
    0.5,
  ),
  clause(
    '&START FILLER* ALTER (PERM | rights | mode | USER) | !GIVE ALTER (PERM | rights | mode | USER)',
    { fault: 'change' },
    0,
  ),
  clause('QUESTION FILLER* &(FIND | SEARCH | SHOW | GREP | SEE)', (m) =>
    /^(?:why|what|explain|how does|should|is it|为|解释)/i.test(m.text) ? undefined : {},
  ),
  clause('QUESTION', { fault: 'unknown' }, 8),
  // One such word may have a harmless use, as in "access log"; a phrase has not.
  clause('BEYOND', { fault: 'inexpressible' }, 8),
  clause('BEYOND', (m) => (/ |^被|^\p{Script=Han}{4}/u.test(m.text) ? { fault: 'inexpressible' } : undefined), 0.2),

  clause('OR', { fault: 'either' }, 20),
];
