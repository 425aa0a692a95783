import { clause, scanned } from '../production';

const DETAIL = '(OUTPUT | NAME | SIZE | LINES | TIME | MODIFIED TIME | RESULTS | TEXT)';
const PRINTED = `(${DETAIL} | USER | PERM | FILE | SHOW | AND | COMMA | WITH | IN | ON | BY | FOR | FILLER | ONLY)`;

const PROPERTY = `(${DETAIL} | USER | GROUP | PERM)`;
const ALSO_DETAIL = `(AND | COMMA)+ (OUTPUT | FILE)* (${PROPERTY} | FILE)`;
const ASIDE = '(FILLER | SITUATION | DISK | NOT | ASIDE | PROGRAM)';

export const WORDING = [
  // How full a disk is explains a request, and is no part of it.
  scanned('percentage', ({ text }) => (/^(?:[7-9]\d|100)%$/.test(text) ? { value: text } : undefined)),
  clause('FIND', { cue: 'find' }, 0.4),
  clause('SEARCH', { cue: 'search' }, 0.4),
  clause('SHOW', { cue: 'find' }, 0.4),
  clause('ONLY', { cue: 'only' }, 0.5),
  clause('REFINE', { cue: 'refine' }, 0.45),
  clause(
    '&START FILLER* (TIME | PATH | HOST | DIR | SIZE)? SWITCH_TO !(mode &END) | &START AGAIN &(END | STOP)',
    { cue: 'refine' },
    0.45,
  ),
  clause('ANY_TIME', { cue: 'any-time' }),
  clause('ALSO', { cue: 'also' }, 0.25),
  clause('MORE', { cue: 'more' }),
  clause('GLUE | FILLER | SITUATION | COMMA | STOP | OPEN | CLOSE | DASH | AND', {}, 0.3),
  // These say nothing, unless they say what sort of file.
  clause('IDLE !(FILE | DIR | DIRS | LOGS | KIND)', {}, 0.3),
  clause('IN | ON | FOR | WITH | INSIDE | UPON | RESULTS | CURRENT SEARCH?', {}, 0.6),

  // How to print the hits is up to the client, so such wording asks for nothing.
  clause(
    `((SHOW | WITH | FILLER | FIND | AND) ${PRINTED}* | IN) (OUTPUT | STYLE) (${DETAIL} | FILE | STYLE)*`,
    (m) => (m.has('FILE') ? { cue: 'listing' } : {}),
    1.3,
  ),
  clause(
    `(SHOW | WITH | ALONG | FIND | AND) (ONLY | FILE | FILLER | OUTPUT)* ${DETAIL} (${ALSO_DETAIL})* FILE? !(CONTAIN | STARTS | ENDS)`,
    {},
    1.3,
  ),
  clause(`(SHOW | ALONG) (FILE | FILLER)* ${PROPERTY} (${ALSO_DETAIL})* &(END | STOP | COMMA | OF | FOR)`, {}, 1.3),
  clause(
    `(STYLE | OUTPUT | ALONG) (${PRINTED} | STYLE | DASH)* (${DETAIL} | STYLE) | STYLE (BY | WITH) SPACES`,
    {},
    1.7,
  ),
  // A second verb of showing, after the search itself has been asked for.
  clause(
    `(AND | COMMA | STOP | OPEN) FILLER? (SHOW | STYLE) (${PRINTED} | ${PROPERTY} | STYLE | LAYOUT | DASH | TO | PER | POSSESSIVE | SLASH)+ &(END | STOP | CLOSE | COMMA)`,
    {},
    2.5,
  ),
  clause('SIZE ONLY &(END | STOP)', {}, 1.6),
  clause('OUTPUT | STYLE | NAME ONLY', {}, 1.6),
  clause(
    '(DISCARD | EXCEPT | NOT (SHOW | FILLER)*) (FILLER | SHOW)? ERRORS+ (DURING SEARCH)? | ERRORS (DISCARD | LEFT_OUT)',
    {},
    0.5,
  ),
  clause('PRINT0 (ABOUT_PRINT0 | TO | FILE | WITH | SPACES | IN | NAME | OR | AND)+', {}),
  clause('IN? percentage REMARK?', {}),
  clause('&START SO | COMMA AND_SO_ON', {}, 0.3),
  // A consequence that the request draws from its own conditions adds none.
  clause('SO_THAT (MATCH | FIND | SHOW) (FILE | LIKE | bareName | COMMA | AND | AND_SO_ON)+ &(END | STOP)', {}),
  clause('(REDIRECT ERRORS+ | ERRORS+ REDIRECT) TO path', (m) => (m.get('path') === '/dev/null' ? {} : undefined)),
  // An aside between marks, such as "disk is full again!", made only of words that set no condition.
  clause(
    `&START ${ASIDE}* REMARK (${ASIDE} | REMARK)* &(END | STOP | COMMA | CLOSE | COLON)`,
    // A lone adjective, as in "jobs (failed)", is a condition.
    (m) => (/^[a-z]+(?:ed|ing|ous)$|^(?:slow|full|down|stuck|lost|wrong)$/i.test(m.text) ? undefined : {}),
    1.5,
  ),

  clause('QUESTION_TAG &(END | STOP | COMMA)', {}),
  clause('NOT FILLER? CHANGE (FILLER | FILE)?', {}),
  clause('CHANGE', { fault: 'change' }, 8),
  // These are nouns too ("zip files"), and verbs only at the start and before their object.
  clause(
    '&START (FILLER | AND)* ORDER &(path | OBJECT | &literal fileName) | AND FILLER? ORDER &OBJECT',
    { fault: 'change' },
    -4,
  ),
  clause('ALTER (PERM | rights | mode | USER)', { fault: 'change' }, 0),
  clause('QUESTION FILLER* &(FIND | SEARCH | SHOW | GREP)', {}),
  clause('QUESTION', { fault: 'unknown' }, 8),
  // One such word may have a harmless use, as in "access log"; a phrase has not.
  clause('BEYOND', { fault: 'inexpressible' }, 8),
  clause('BEYOND', (m) => (m.text.includes(' ') ? { fault: 'inexpressible' } : undefined), 0.2),

  clause('OR', { fault: 'either' }, 20),
];
