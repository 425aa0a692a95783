import type { Meaning, NameTest, Noun, Value } from '../meaning';
import { globOfValue, globsOfPart, isFileName } from '../name-globs';
import { clause, term, type Match } from '../production';

export const ITS_NAME = '(FILE POSSESSIVE?)? NAME';
const IN_NAME = `((IN | OF) ${ITS_NAME} | ${ITS_NAME} &(END | STOP | COMMA))`;
export const LABELLED = '(TEXT | PATTERN)?';
const GIVEN = '(values | forced | phrase)';
/** Before the word that says what it is, and with none ahead of it, a value cannot be just any word. */
const LEADING = '(values | phrase)';
const PIECE = `(TEXT | PATTERN | NAME | LETTER)? ${GIVEN} ${IN_NAME}?`;
const BEFORE_EXTENSION = `${ITS_NAME}? (ENDS | WITH | BY)?`;
const JOIN = '(COMMA | SLASH | COMMA? (AND | OR))';

function given(m: Match): Value[] {
  return m.has('values') ? m.get('values').items : m.all('forced', 'phrase', 'value', 'literal');
}

function part(name: Exclude<NameTest['part'], 'kind'> | 'extension'): (m: Match) => NameTest | undefined {
  return (m) => globsOfPart(name, given(m), m.has('values') && m.get('values').both);
}

function wholeName(m: Match, noun: Noun): Meaning | undefined {
  const name = part('whole')(m);
  return name && { name, noun };
}

const isAdjective = (m: Match): boolean =>
  !m.get('value').quoted &&
  /^[a-z]{2,}(?:ed|ing|al|ous|ble|est|ic|ive|ful|less|ent|ant|y)$|^(?:bad|good|right|wrong|main|parent|own|other)$/.test(
    m.get('value').text,
  );

const kind = (globs: string[]): NameTest => ({ part: 'kind', globs });

function anyOf(m: Match): NameTest {
  const tests = m.all('name', 'bareName');
  const { part: first } = m.get('name', 'bareName');
  return {
    part: tests.every((test) => test.part === first) ? first : 'whole',
    globs: tests.flatMap(({ globs }) => globs),
  };
}

/** "Ending in .c and ending in .h" can only be a choice, unlike "starting with a and ending in .c". */
function anyEnding(m: Match): Meaning | undefined {
  const parts = new Set(m.all('name').map((test) => test.part));
  return parts.size === 1 && !parts.has('middle') ? { name: anyOf(m) } : undefined;
}

export const NAMES = [
  term('fileName', '!EXTENSION literal', (m) =>
    isFileName(m.get('literal').text) ? globOfValue(m.get('literal').text) : undefined,
  ),
  term('fileName', 'FILENAME', (m) => ({ part: 'whole', globs: [m.text] })),
  term('fileName', 'EXTENSION', (m) => ({ part: 'suffix', globs: [`*.${m.word('EXTENSION')}`] }), 0.1),

  // No English word is this short without a vowel.
  term(
    'fileName',
    'value &FILE',
    (m) => {
      const { text, quoted } = m.get('value');
      return !quoted && /^[b-df-hj-np-tv-xz][b-df-hj-np-tv-xz\d]{1,3}$/i.test(text)
        ? { part: 'suffix', globs: [`*.${text}`] }
        : undefined;
    },
    0.5,
  ),
  term('bareName', 'fileName (SUCH_FILES | FORMAT_WORD)?', (m) => m.get('fileName')),
  term('bareName', 'KIND SUCH_FILES?', (m) => kind(m.word('KIND').split(' ')), 0.6),
  term('name', 'bareName', (m) => m.get('bareName')),
  term('name', `HIDDEN | ${ITS_NAME}? (STARTS DOT_WORD | BY? DOT_WORD AT_START)`, () => ({
    part: 'prefix',
    globs: ['.*'],
  })),
  term('name', `(NAMED | ${ITS_NAME} (NAMED | EXACTLY | MATCH | AS)?) ${LABELLED} ${GIVEN}`, (m) =>
    // A bare "name" before ordinary words is more often about what to print.
    (m.has('forced') && !m.has('NAMED') && !/\bis\b|[是为]/.test(m.text)) ||
    /^(?:start|begin|end)s?$/.test(given(m)[0]?.text ?? '')
      ? undefined
      : part('whole')(m),
  ),
  term('name', `(MATCH | LIKE)? ${ITS_NAME}? PATTERN values | (MATCH | LIKE) values`, (m) =>
    m.has('NAME') || given(m).every(({ text }) => isFileName(text) && !/[\\^$]|\.\*./.test(text))
      ? part('whole')(m)
      : undefined,
  ),
  term('name', `${ITS_NAME}? STARTS !(NAME &(END | STOP | AND) | OUTPUT) AT_START? ${PIECE}`, part('prefix')),
  term('name', `${ITS_NAME}? (BY | WITH)? ${GIVEN} AT_START ${IN_NAME}?`, part('prefix')),
  term('name', `${ITS_NAME}? ENDS ${PIECE}`, part('suffix')),
  term('name', `${ITS_NAME}? (BY | WITH)? !NAME ${GIVEN} AT_END ${IN_NAME}?`, part('suffix')),
  term('name', `${BEFORE_EXTENSION} EXT (AS | LIKE | WITH)? ${GIVEN} TEXT? AT_END?`, part('extension')),
  term('name', `${BEFORE_EXTENSION} ${LEADING} !(POSSESSIVE EXT NOT) (AS | NAME)? EXT AT_END?`, part('extension')),
  term(
    'name',
    `${ITS_NAME} INSIDE? (CONTAIN | WITH | LIKE | TEXT) ${LABELLED} ${GIVEN} (TEXT | CONTENT)?`,
    part('middle'),
  ),
  term(
    'name',
    `(NAMED LIKE | LIKE NAMED | HALF_REMEMBERED LIKE?) ${GIVEN} LIKE? | NAMED ${GIVEN} LIKE`,
    part('middle'),
  ),
  term('name', `(CONTAIN | WITH) ${LABELLED} ${GIVEN} TEXT? (IN | AS PART) ${ITS_NAME}`, part('middle')),
  term('name', `${LABELLED} ${LEADING} TEXT? (IN | AS PART) ${ITS_NAME}`, part('middle')),
  term('name', `${ITS_NAME} INSIDE? (CONTAIN | WITH) SPACES | (CONTAIN | WITH) SPACES IN ${ITS_NAME}`, () => ({
    part: 'middle',
    globs: ['* *'],
  })),
  term('name', `${ITS_NAME}? ENDS TILDE`, () => ({ part: 'suffix', globs: ['*~'] })),
  term('names', 'name', anyOf),
  term('names', 'name (FILE? COMMA? OR WITH? FILE? name)+', anyOf, 0.5),
  term('names', `bareName (FILE? ${JOIN} bareName)+`, anyOf),
  term(
    'names',
    'fileName fileName+',
    (m) => {
      const tests = m.all('fileName');
      return tests.every((test) => test.part === 'suffix')
        ? { part: 'suffix', globs: tests.flatMap(({ globs }) => globs) }
        : undefined;
    },
    0.5,
  ),

  clause(`name (FILE? ${JOIN} WITH? FILE? name)+ FILE?`, anyEnding, 1.5),
  clause('LOGS FILE?', { name: kind(['*.log']), cue: 'logs' }, 0.9),
  clause('LOG_NAME LOGS FILE?', (m) => ({ name: { part: 'middle', globs: [`*${m.word('LOG_NAME')}*`] }, cue: 'logs' })),
  clause('PROGRAM POSSESSIVE? &(LOG_NAME? LOGS | KIND | EXTENSION | TOPIC)', (m) => ({ subject: m.word('PROGRAM') })),
  clause('names FILE?', (m) => ({ name: m.get('names'), noun: m.has('FILE') ? 'file' : undefined })),
  clause(
    '(REGULAR (SLASH REGULAR)?)? &THE_FILE FILE !(host | age | size) values',
    (m) => wholeName(m, m.has('REGULAR') ? 'regular' : 'file'),
    0.9,
  ),
  clause(
    'FILE &literal values',
    (m) => (given(m).every(({ quoted }) => quoted) ? wholeName(m, 'file') : undefined),
    1.6,
  ),
  clause('literal (OR literal)* FILE', (m) => wholeName(m, 'file'), 1.6),
  clause(
    '(DIR | DIRS) NAMED? !(EXTENSION | KIND | LOGS | host) values | (literal | FILENAME) (DIR | DIRS)',
    (m) => {
      const values = m.has('FILENAME') ? [{ text: m.word('FILENAME'), quoted: false }] : given(m);
      const isName = !m.has('DIRS') || m.has('NAMED', 'FILENAME', 'literal') || values.every(({ quoted }) => quoted);
      const globs = values.map(({ text }) => text.trim());
      return isName && !globs.join().includes('/') ? { name: { part: 'whole', globs }, noun: 'directory' } : undefined;
    },
    1.6,
  ),
  // "The hosts file" and "cache dirs" give a name, but "the missing file" does not.
  clause(
    'THE !(EXTENSION | KIND | LOGS | fileName) value THE_FILE',
    (m) => (isAdjective(m) ? undefined : wholeName(m, 'file')),
    2.5,
  ),
  clause(
    '!(host | numeral | &literal fileName) value !POSSESSIVE (DIRS | DIR) !INSIDE',
    (m) => (isAdjective(m) ? undefined : wholeName(m, 'directory')),
    1.3,
  ),
  // "In the build directory" names a place, but not where that place is.
  clause(`IN (DIR NAMED? value | !TOP_DIR value DIR) | !TOP_DIR value DIR INSIDE`, { fault: 'relative-path' }, 1.2),

  clause(`NOT? (CONTAIN | WITH | MATCH) ${LABELLED} values IN PATH`, { fault: 'inexpressible' }),
  clause(`PATH NOT? (CONTAIN | WITH | MATCH | ENDS | STARTS) ${LABELLED} values`, { fault: 'inexpressible' }, 0.5),
  clause('(BY | FILLER) (NAME | EXT | PATTERN) &(FIND | SEARCH) | BY NAME | CONTAIN_ALSO HIDDEN FILE?', {}),
];
