import type { Meaning, NameTest, Value } from '../meaning';
import { globOfValue, globsOfPart, isFileName } from '../name-globs';
import { clause, term, type Match } from '../production';

const ITS_NAME = '(FILE POSSESSIVE?)? NAME';
const IN_NAME = `((IN ${ITS_NAME}) | ${ITS_NAME})`;
const LABELLED = '(TEXT | PATTERN)?';
const GIVEN = '(values | forced | phrase)';
const JOIN = '(COMMA | SLASH | COMMA? (AND | OR))';
const FOLDER = '(DIR | DIRS | SUBDIRS) TREE?';

function given(m: Match): Value[] {
  return m.has('values') ? m.get('values').items : m.all('forced', 'phrase', 'value', 'literal');
}

function part(name: Exclude<NameTest['part'], 'kind'> | 'extension'): (m: Match) => NameTest | undefined {
  return (m) => globsOfPart(name, given(m), m.has('values') && m.get('values').both);
}

const kind = (globs: string[]): NameTest => ({ part: 'kind', globs });

/** A choice of names: any tests joined by "or", or several endings and whole names in a list. */
function anyOf(m: Match): NameTest | undefined {
  const tests = m.all('name');
  if (tests.length === 1) return tests[0];
  const [{ part: first } = { part: 'whole' as const }] = tests;
  if (!m.has('OR') && tests.some((test) => test.part === 'prefix' || test.part === 'middle')) return undefined;
  return {
    part: tests.every((test) => test.part === first) ? first : 'whole',
    globs: tests.flatMap(({ globs }) => globs),
  };
}

function excluded(globs: string[]): Meaning {
  return { fields: { exclude: globs } };
}

export const NAMES = [
  term('fileName', 'literal', (m) =>
    isFileName(m.get('literal').text) ? globOfValue(m.get('literal').text) : undefined,
  ),
  term('fileName', 'FILENAME', (m) => ({ part: 'whole', globs: [m.text] })),
  term('fileName', 'EXTENSION', (m) => ({ part: 'suffix', globs: [`*.${m.word('EXTENSION')}`] }), 0.1),

  term('name', 'fileName (SUCH_FILES | FORMAT_WORD)?', (m) => m.get('fileName')),
  term('name', 'KIND SUCH_FILES?', (m) => kind(m.word('KIND').split(' ')), 0.3),
  term('name', 'HIDDEN', () => ({ part: 'prefix', globs: ['.*'] })),
  term('name', `(NAMED | ${ITS_NAME} (NAMED | EXACTLY | MATCH | AS)?) ${LABELLED} ${GIVEN}`, (m) =>
    // A bare "name" before ordinary words is more often about what to print.
    m.has('forced') && !m.has('NAMED') ? undefined : part('whole')(m),
  ),
  term('name', `(MATCH | LIKE)? ${ITS_NAME}? PATTERN values | (MATCH | LIKE) values`, (m) =>
    m.has('NAME') || given(m).every(({ text }) => isFileName(text) && !/[\\^$]|\.\*./.test(text))
      ? part('whole')(m)
      : undefined,
  ),
  term(
    'name',
    `${ITS_NAME}? STARTS ${LABELLED} ${GIVEN} ${IN_NAME}? | ${ITS_NAME}? (BY | WITH)? ${GIVEN} AT_START ${IN_NAME}?`,
    part('prefix'),
  ),
  term(
    'name',
    `${ITS_NAME}? ENDS ${LABELLED} ${GIVEN} ${IN_NAME}? | ${ITS_NAME}? (BY | WITH)? ${GIVEN} AT_END ${IN_NAME}?`,
    part('suffix'),
  ),
  term(
    'name',
    `${ITS_NAME}? (ENDS | WITH | BY)? (EXT (AS | LIKE)? ${GIVEN} | ${GIVEN} (AS)? EXT) AT_END?`,
    part('extension'),
  ),
  term(
    'name',
    `${ITS_NAME} INSIDE? (CONTAIN | WITH | LIKE | WITH? TEXT) ${LABELLED} ${GIVEN} (TEXT | CONTENT)? | (NAMED LIKE | LIKE NAMED?) ${GIVEN} LIKE? | NAMED ${GIVEN} LIKE`,
    (m) => (m.has('NAME', 'NAMED') || /\p{Script=Han}{3}/u.test(m.text) ? part('middle')(m) : undefined),
  ),
  term('name', `(CONTAIN | WITH)? ${LABELLED} ${GIVEN} TEXT? (IN | AS PART) ${ITS_NAME}`, part('middle')),
  term('name', `${ITS_NAME} INSIDE? (CONTAIN | WITH) SPACES | (CONTAIN | WITH) SPACES IN ${ITS_NAME}`, () => ({
    part: 'middle',
    globs: ['* *'],
  })),
  term('names', `name (FILE? ${JOIN} WITH? FILE? name)*`, anyOf),

  clause('LOGS FILE?', { name: kind(['*.log']), cue: 'logs' }, 0.9),
  clause('LOG_NAME LOGS FILE?', (m) => ({ name: { part: 'middle', globs: [`*${m.word('LOG_NAME')}*`] }, cue: 'logs' })),
  clause('PROGRAM &(LOG_NAME? LOGS | KIND | EXTENSION | TOPIC)', (m) => ({ subject: m.word('PROGRAM') })),
  clause('names FILE?', (m) => ({ name: m.get('names'), noun: m.has('FILE') ? 'file' : undefined })),
  clause(
    'FILE NAMED? values',
    (m) => {
      const isName = /^(?:file|文件)\b/i.test(m.text) || given(m).every(({ quoted }) => quoted);
      return isName ? { name: part('whole')(m), noun: 'file' } : undefined;
    },
    1.6,
  ),
  clause('literal (OR literal)* FILE', (m) => ({ name: part('whole')(m), noun: 'file' }), 1.6),
  clause(
    '(DIR | DIRS) NAMED? values | (literal | FILENAME) (DIR | DIRS)',
    (m) => {
      const values = m.has('FILENAME') ? [{ text: m.word('FILENAME'), quoted: false }] : given(m);
      const isName = m.has('NAMED', 'FILENAME', 'literal') || values.every(({ quoted }) => quoted);
      const globs = values.map(({ text }) => text);
      return isName && !globs.join().includes('/') ? { name: { part: 'whole', globs }, noun: 'directory' } : undefined;
    },
    1.6,
  ),
  // "In the build directory" names a place, but not where that place is.
  clause(
    `IN (DIR NAMED? literal | (literal | FILENAME) DIR) | (literal | FILENAME) DIR INSIDE`,
    { fault: 'relative-path' },
    1.2,
  ),

  clause(
    `(EXCEPT | NOT) DASH? (SHOW | FIND | SEARCH)? FILE? (FILLER? IN)? (${FOLDER})? WITH? names (FILE | ${FOLDER})? INSIDE? FILE? BESIDES?`,
    (m) => excluded(m.get('names').globs),
    0.9,
  ),
  clause(
    `names (FILE | ${FOLDER})? INSIDE? LEFT_OUT &(END | COMMA | STOP | FILE | FILLER)`,
    (m) => excluded(m.get('names').globs),
    0.8,
  ),
  clause(
    `${ITS_NAME} INSIDE? NOT (name | (CONTAIN | WITH) ${LABELLED} ${GIVEN} | (MATCH PATTERN?)? values)`,
    (m) => {
      const test = m.has('name') ? m.get('name') : part(m.has('CONTAIN', 'WITH') ? 'middle' : 'whole')(m);
      return test && excluded(test.globs);
    },
    0.9,
  ),
  clause('EXT NOT values', (m) => excluded(part('extension')(m)?.globs ?? [])),
  clause(
    `(EXCEPT FILE? (FILLER? IN)? | NOT (SEARCH | FIND | RECURSIVE | FILLER)? IN) (CONTENT)? (${FOLDER})? (values | forced &(${FOLDER})) (FILE | ${FOLDER})? INSIDE? BESIDES? | values (${FOLDER})? INSIDE? LEFT_OUT &(END | COMMA | STOP | FILLER)`,
    (m) => {
      const texts = given(m).map(({ text }) => text.replace(/^\.\/|\/$/g, ''));
      if (texts.some((text) => text.includes('/'))) return { fault: 'inexpressible' };
      return excluded(m.has('DIR', 'DIRS', 'SUBDIRS') ? texts : texts.flatMap((text) => globOfValue(text).globs));
    },
    0.85,
  ),
  clause(
    `(EXCEPT | NOT) FILE? IN? (${FOLDER})? paths (${FOLDER})? | paths (${FOLDER})? LEFT_OUT &(END | COMMA | STOP)`,
    { fault: 'inexpressible' },
  ),
  clause('VISIBLE', excluded(['.*'])),
  clause('CONTAIN_ALSO HIDDEN FILE?', {}),
];
