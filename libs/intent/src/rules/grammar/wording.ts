import { clause } from '../production';

const DETAIL = '(OUTPUT | NAME | SIZE | LINES | TIME | MODIFIED TIME | RESULTS | TEXT)';
const PRINTED = `(${DETAIL} | USER | PERM | FILE | SHOW | AND | COMMA | WITH | IN | ON | BY | FOR | FILLER | ONLY)`;

export const WORDING = [
  clause('FIND', { cue: 'find' }, 0.4),
  clause('SEARCH', { cue: 'search' }, 0.4),
  clause('SHOW', { cue: 'find' }, 0.4),
  clause('ONLY', { cue: 'only' }, 0.5),
  clause('REFINE', { cue: 'refine' }, 0.45),
  clause('ALSO', { cue: 'also' }, 0.25),
  clause('MORE', { cue: 'more' }),
  clause('GLUE | FILLER | SITUATION | COMMA | STOP | OPEN | CLOSE | DASH | AND', {}, 0.3),
  clause('IN | ON | FOR | WITH | INSIDE | UPON | RESULTS | CURRENT SEARCH?', {}, 0.6),

  // How to print the hits is up to the client, so such wording asks for nothing.
  clause(
    `(SHOW | WITH | FILLER | IN | FIND) (${PRINTED}* OUTPUT | (ONLY | FILE | FILLER | OUTPUT)* ${DETAIL} ((AND | COMMA)+ OUTPUT* (${DETAIL} | USER | PERM | FILE))*) (${DETAIL} | FILE)*`,
    {},
    1.3,
  ),
  clause('SHOW (USER | PERM) ((AND | COMMA) (USER | GROUP | PERM | SIZE | NAME))* &(END | STOP)', {}, 1.3),
  clause('OUTPUT | NAME ONLY', {}, 1.6),
  clause('(DISCARD | EXCEPT | NOT SHOW?) ERRORS (DURING SEARCH)? | ERRORS DISCARD', {}, 0.7),

  clause('NOT FILLER? CHANGE FILLER?', {}),
  clause('CHANGE', { fault: 'change' }, 8),
  clause('QUESTION', { fault: 'unknown' }, 8),
  clause('BEYOND', { fault: 'inexpressible' }, 8),
  clause('VAGUE', { fault: 'vague' }, 8),
  clause('OR', { fault: 'either' }, 20),
];
