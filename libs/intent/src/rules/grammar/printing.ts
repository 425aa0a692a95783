import { clause } from '../production';

const DETAIL =
  '(!(EXTENSION FILE | WHERE FILE? NAME) OUTPUT | NAME | SIZE | LINES | TIME | MODIFIED TIME | RESULTS | TEXT !FILE)';
const PRINTED = `(${DETAIL} | USER | PERM | FILE | SHOW | AND | COMMA | WITH | IN | ON | BY | FOR | FILLER | ONLY)`;
const PROPERTY = `(${DETAIL} | USER | GROUP | PERM)`;
const ALSO_DETAIL = `(AND | COMMA)+ (OUTPUT | FILE)* (${PROPERTY} | FILE)`;
const CHATTER = `(${PRINTED} | ${PROPERTY} | STYLE | LAYOUT | ARRANGE | ALONG | APPEARS | DASH | TO | PER | POSSESSIVE | SLASH | OPEN | CLOSE | BARE)`;

/** How to print the hits is up to the client, so such wording asks for nothing. */
export const PRINTING = [
  clause(
    `((SHOW | WITH | FILLER | FIND | AND) ${PRINTED}* | IN) !(EXTENSION FILE | WHERE FILE? NAME) (OUTPUT | STYLE) (${DETAIL} | FILE | STYLE)*`,
    (m) => (m.has('FILE') ? { cue: 'listing' } : {}),
    1.3,
  ),
  clause(
    `(SHOW | WITH | ALONG | FIND | AND) (ONLY | FILE | FILLER | OUTPUT)* !(NAME NAMED_AS) ${DETAIL} (${ALSO_DETAIL})* FILE? !(INSIDE? NOT? CONTAIN | INSIDE NOT? WITH | STARTS | ENDS | (ABOVE | BELOW | BIGGER | SMALLER) size)`,
    (m) => (m.has('FILE') ? { cue: 'listing' } : {}),
    1.3,
  ),
  clause(`(SHOW | ALONG) (FILE | FILLER)* ${PROPERTY} (${ALSO_DETAIL})* &(END | STOP | COMMA | OF | FOR)`, {}, 1.3),
  clause(
    `(STYLE | OUTPUT | ALONG) (${PRINTED} | STYLE | DASH)* (${DETAIL} | STYLE) | STYLE (BY | WITH) SPACES`,
    (m) => (/in (?:the|their|its) (?:file ?)?names?$/.test(m.text) ? undefined : {}),
    1.7,
  ),
  // A second verb of showing, after the search itself has been asked for.
  clause(
    `((AND | COMMA | STOP | OPEN) FILLER* (SHOW | STYLE | ARRANGE) | ARRANGE) ${CHATTER}+ &(END | STOP | CLOSE | COMMA)`,
    {},
    2.5,
  ),
  clause('BARE | (IN | WITH | FILLER) LS_COMMAND (OUTPUT | LAYOUT | IDLE)+', {}),
  clause('ARRANGE (FILLER | NAME | OUTPUT | LINES)* (WITH | BY) TEXT? literal', {}),
  clause('SIZE ONLY &(END | STOP)', {}, 1.6),
  clause('OUTPUT | STYLE | NAME ONLY', {}, 1.6),
  clause(
    '(DISCARD | EXCEPT | NOT (SHOW | FILLER)*) (FILLER | SHOW)? ERRORS+ (DURING SEARCH)? | ERRORS (DISCARD | LEFT_OUT)',
    {},
    0.5,
  ),
  clause('(PRINT0 | COPING) (ABOUT_PRINT0 | TO | FILE | WITH | SPACES | IN | NAME | OR | AND)+', (m) =>
    m.has('PRINT0', 'SPACES', 'ABOUT_PRINT0') ? {} : undefined,
  ),
  clause('((REDIRECT ERRORS+ | ERRORS+ REDIRECT) TO | numeral ABOVE) path', (m) =>
    m.get('path') === '/dev/null' ? {} : undefined,
  ),
];
