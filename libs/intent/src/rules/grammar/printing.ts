import { clause } from '../production';

const DETAIL = '(OUTPUT | NAME | SIZE | LINES | TIME | MODIFIED TIME | RESULTS | TEXT)';
const PRINTED = `(${DETAIL} | USER | PERM | FILE | SHOW | AND | COMMA | WITH | IN | ON | BY | FOR | FILLER | ONLY)`;
const PROPERTY = `(${DETAIL} | USER | GROUP | PERM)`;
const ALSO_DETAIL = `(AND | COMMA)+ (OUTPUT | FILE)* (${PROPERTY} | FILE)`;

/** How to print the hits is up to the client, so such wording asks for nothing. */
export const PRINTING = [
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
  clause('(REDIRECT ERRORS+ | ERRORS+ REDIRECT) TO path', (m) => (m.get('path') === '/dev/null' ? {} : undefined)),
];
