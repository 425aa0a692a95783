import type { Meaning, Noun } from '../meaning';
import { globOfValue } from '../name-globs';
import { clause, type Match } from '../production';
import { anyOf, given, kind, part } from './name-tests';
import { JOIN, LABELLED } from './notation';
import { isDescriptive, isPlainWord } from './values';

const ASKED_FOR = '(THE | ONE | FOR | FIND | SEARCH | SHOW)';

function wholeName(m: Match, noun: Noun): Meaning | undefined {
  const name = part('whole')(m);
  return name && { name, noun };
}

/** An ordinary word after "file" or "directory" is its name only in "the file core" and the like. */
const isStray = (m: Match): boolean =>
  given(m).every(isPlainWord) &&
  (!m.has('THE', 'ONE', 'FOR', 'FIND', 'SEARCH', 'SHOW') || /\b(?:that|which|whose) /.test(m.text));

/** "Ending in .c and ending in .h" can only be a choice, unlike "starting with a and ending in .c". */
function anyEnding(m: Match): Meaning | undefined {
  const parts = new Set(m.all('name').map((test) => test.part));
  return parts.size === 1 && !parts.has('middle') ? { name: anyOf(m) } : undefined;
}

export const NAMES = [
  clause(`name (FILE? ${JOIN} WITH? FILE? name)+ FILE?`, anyEnding, 1.5),
  // "The output files" are some sort of file, but not one that is known.
  clause(
    '(THE | ALL | FOR) !(KIND | EXTENSION) VERB_OR_NOUN !GLUE &(FILES | DIRS) (FILE | DIRS)',
    { fault: 'unknown' },
    0,
  ),
  clause('LOGS FILE?', { name: { ...kind(['*.log']), isBare: true }, cue: 'logs' }, 0.9),
  clause('LOG_NAME LOGS FILE?', (m) => ({ name: { part: 'middle', globs: [`*${m.word('LOG_NAME')}*`] }, cue: 'logs' })),
  clause('PROGRAM POSSESSIVE? &(LOG_NAME? LOGS | KIND | EXTENSION | TOPIC)', (m) => ({ subject: m.word('PROGRAM') })),
  clause(
    'WITH THE NAME !(GLUE | ONLY | OF) forced &(END | STOP | IN)',
    (m) => (isDescriptive(m.get('forced')) ? undefined : { name: globOfValue(m.get('forced').text) }),
    -2,
  ),
  clause('name COMMA? ANY_TAIL', (m) => {
    const { part: which, globs } = m.get('name');
    return {
      name:
        which === 'prefix' ? m.get('name') : { part: 'whole', globs: globs.map((glob) => glob + m.word('ANY_TAIL')) },
    };
  }),
  // "Contains" agrees with the name, and not with the files.
  clause(`&NAME name AND CONTAIN values`, (m) => {
    const [start, middle] = [m.get('name'), part('middle')(m)];
    if (start.part !== 'prefix' || !middle || !/ and contains /.test(m.text)) return undefined;
    return {
      name: { part: 'prefix', globs: start.globs.flatMap((one) => middle.globs.map((other) => one + other.slice(1))) },
    };
  }),
  // What stands in brackets is the more exact.
  clause('bareName FILE? OPEN (FILE WITH?)? names FILE? CLOSE', (m) =>
    m.get('names').part === 'suffix' && ['suffix', 'kind'].includes(m.get('bareName').part) && !/^[*.]/.test(m.text)
      ? { name: m.get('names') }
      : undefined,
  ),
  clause('names (FILE !((AND | OR | SLASH) (DIR | DIRS)))?', (m) => ({
    name: m.get('names'),
    noun: m.has('FILE') ? 'file' : undefined,
  })),
  clause(
    `${ASKED_FOR}? (REGULAR (SLASH REGULAR)?)? &THE_FILE FILE !(host | age | size) values`,
    (m) => (isStray(m) ? undefined : wholeName(m, m.has('REGULAR') ? 'regular' : 'file')),
    0.9,
  ),
  clause(
    'FILE &literal values',
    (m) => (given(m).every(({ quoted }) => quoted) ? wholeName(m, 'file') : undefined),
    1.6,
  ),
  clause('literal (OR literal)* FILE', (m) => wholeName(m, 'file'), 1.6),
  clause(
    `${ASKED_FOR}? (DIR | DIRS) NAMED? !(EXTENSION | KIND | LOGS | host) values | (literal | FILENAME) (DIR | DIRS)`,
    (m) => {
      if (m.has('values') && !m.has('NAMED') && isStray(m)) return undefined;
      const values = m.has('FILENAME') ? [{ text: m.word('FILENAME'), quoted: false }] : given(m);
      const isName = !m.has('DIRS') || m.has('NAMED', 'FILENAME', 'literal') || values.every(({ quoted }) => quoted);
      const globs = values.map(({ text }) => text.trim());
      return isName && !globs.join().includes('/') ? { name: { part: 'whole', globs }, noun: 'directory' } : undefined;
    },
    1.6,
  ),
  clause('(THE | FOR | FIND | SEARCH) DIR NAMED? !GLUE (LOGS | EXTENSION | KIND) &(END | STOP | IN)', (m) => {
    const globs = /[a-z\d]+$/i.exec(m.text);
    return globs ? { name: { part: 'whole', globs: [globs[0]] }, noun: 'directory' } : undefined;
  }),
  // "The hosts file" and "cache dirs" give a name, but "the missing file" does not.
  clause(
    'THE !(EXTENSION | KIND | LOGS | fileName) value !(GLUE | SYSTEM) THE_FILE',
    (m) => (isDescriptive(m.get('value')) ? undefined : wholeName(m, 'file')),
    2.5,
  ),
  clause(
    '!(host | numeral | SPECIAL | grant | &literal fileName) value !(POSSESSIVE | GLUE) (DIRS | DIR) !INSIDE',
    (m) => (isDescriptive(m.get('value')) ? undefined : wholeName(m, 'directory')),
    1.3,
  ),
  // "In the build directory" names a place, but not where that place is.
  clause(
    `IN (DIR NAMED? value | !TOP_DIR value (DIR | DIRS)) | !TOP_DIR value DIR INSIDE`,
    { fault: 'relative-path' },
    1.2,
  ),

  clause(`NOT? (CONTAIN | WITH | MATCH) ${LABELLED} values IN PATH`, { fault: 'inexpressible' }),
  clause(`PATH NOT? (CONTAIN | WITH | MATCH | ENDS | STARTS) ${LABELLED} values`, { fault: 'inexpressible' }, 0.5),
  // 按大小查找 announces a condition, and asks for no order.
  clause(
    '(BY | FILLER) (NAME | EXT | PATTERN | SIZE | MODIFIED? TIME | PERM | OF_TYPE | USER | GROUP) FILLER? &(FIND | SEARCH)',
    {},
  ),
  clause(
    'NAMED WITH &(STARTS | EXT) | BY NAME | (CONTAIN_ALSO | ALONG | EVEN | OPEN CONTAIN) HIDDEN (FILE | DIRS | AND)* | HIDDEN FILE? INCLUDED',
    {},
  ),
];
