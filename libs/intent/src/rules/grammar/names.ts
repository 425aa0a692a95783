import type { Meaning, NameTest, Noun, Value } from '../meaning';
import { globOfValue, globsOfPart, isFileName, isKnownEnding } from '../name-globs';
import { clause, term, type Match } from '../production';
import { isDescriptive, isPlainWord } from './values';

export const ITS_NAME = '(FILE POSSESSIVE?)? NAME';
const A_NAME = `(${ITS_NAME} | DIR POSSESSIVE? NAME)`;
const IN_NAME = `((IN | OF) ${A_NAME} | ${ITS_NAME} &(END | STOP | COMMA))`;
export const LABELLED = '(TEXT | PATTERN)?';
const GIVEN = '(values | forced | phrase)';
/** Before the word that says what it is, and with none ahead of it, a value cannot be just any word. */
const LEADING = '(values | phrase)';
const PIECE = `(numeral &TEXT)? (TEXT | PATTERN | NAME | LETTER)? ${GIVEN} ${IN_NAME}?`;
const BEFORE_EXTENSION = `${ITS_NAME}? (ENDS | WITH | BY)?`;
const ASKED_FOR = '(THE | ONE | FOR | FIND | SEARCH | SHOW)';
const JOIN = '(COMMA | SLASH | COMMA? (AND | OR))';

function given(m: Match): Value[] {
  return m.has('values') ? m.get('values').items : m.all('forced', 'phrase', 'value', 'literal');
}

function part(name: Exclude<NameTest['part'], 'kind'> | 'extension'): (m: Match) => NameTest | undefined {
  return (m) =>
    // Unquoted words make one name only as in My Documents.
    m.has('phrase') && /^(?!\p{Script=Han})(?![A-Z]\w*(?: [A-Z\d][\w.]*)+$)/u.test(m.get('phrase').text)
      ? undefined
      : globsOfPart(name, given(m), m.has('values') && m.get('values').both);
}

function wholeName(m: Match, noun: Noun): Meaning | undefined {
  const name = part('whole')(m);
  return name && { name, noun };
}

/** An ordinary word after "file" or "directory" is its name only in "the file core" and the like. */
const isStray = (m: Match): boolean =>
  given(m).every(isPlainWord) &&
  (!m.has('THE', 'ONE', 'FOR', 'FIND', 'SEARCH', 'SHOW') || /\b(?:that|which|whose) /.test(m.text));

const isBareChinese = ({ text, quoted }: Value): boolean => !quoted && /^\p{Script=Han}+$/u.test(text);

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
  term(
    'fileName',
    '!VERB_OR_ENDING EXTENSION | EXTENSION &(FILE | SUCH_FILES | COMMA | AND | OR | INSIDE | END)',
    (m) => ({ part: 'suffix', globs: [`*.${m.word('EXTENSION')}`] }),
    0.1,
  ),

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
  term('name', `HIDDEN | ${ITS_NAME}? (STARTS DOT_WORD | BY? (DOT_WORD | DOT) AT_START)`, () => ({
    part: 'prefix',
    globs: ['.*'],
  })),
  term(
    'name',
    `(NAMED (EXACTLY | AS)? | ${ITS_NAME} (NAMED | EXACTLY | MATCH | SET | !IN AS)?) ${LABELLED} ${GIVEN}`,
    (m) =>
      // A bare "name" before ordinary words is more often about what to print.
      (m.has('forced') && !m.has('NAMED') && !/\b(?:is|are)\b|[是为]/.test(m.text)) ||
      // Without 叫 or 是, unquoted Chinese after 名字 goes on with the sentence: 名字里带季度.
      (!m.has('NAMED') && !/[是为]/.test(m.text) && given(m).some(isBareChinese)) ||
      (/names \w+$/.test(m.text) && given(m).every(isPlainWord)) ||
      /^(?:start|begin|end)s?$/.test(given(m)[0]?.text ?? '')
        ? undefined
        : part('whole')(m),
  ),
  term(
    'name',
    `${ITS_NAME}? (MATCH | LIKE)? ${ITS_NAME}? (GLOB PATTERN? | PATTERN) values | (MATCH | LIKE) values PATTERN?`,
    (m) =>
      m.has('NAME', 'GLOB') || given(m).every(({ text }) => isFileName(text) && !/[\\^$]|\.\*./.test(text))
        ? part('whole')(m)
        : undefined,
  ),
  term('name', `${ITS_NAME}? STARTS !(NAME &(END | STOP | AND) | OUTPUT) AT_START? ${PIECE}`, part('prefix')),
  term('name', `${ITS_NAME}? (BY | WITH)? ${LABELLED} ${GIVEN} AT_START ${IN_NAME}?`, part('prefix')),
  term('name', `${ITS_NAME}? ENDS ${PIECE}`, part('suffix')),
  term('name', `${ITS_NAME}? (BY | WITH)? ${LABELLED} !NAME ${GIVEN} AT_END ${IN_NAME}?`, part('suffix')),
  term('name', `${BEFORE_EXTENSION} EXT (AS | LIKE | WITH)? ${GIVEN} TEXT? AT_END?`, part('extension')),
  term('name', `${BEFORE_EXTENSION} ${LEADING} !(POSSESSIVE EXT NOT) (AS | NAME)? EXT AT_END?`, (m) =>
    // "The wrong extension" gives none.
    given(m).some(
      (value) =>
        isPlainWord(value) && value.text.length > 4 && !isKnownEnding(`*.${value.text}`) && /^[ -~]+$/.test(m.text),
    )
      ? undefined
      : part('extension')(m),
  ),
  term(
    'name',
    `${ITS_NAME} INSIDE? (CONTAIN | WITH | LIKE | TEXT) ${LABELLED} ${GIVEN} (TEXT | CONTENT)?`,
    part('middle'),
    -0.05,
  ),
  term(
    'name',
    `(NAMED LIKE | LIKE NAMED | HALF_REMEMBERED LIKE?) ${GIVEN} LIKE? | NAMED ${GIVEN} LIKE`,
    part('middle'),
  ),
  term('name', `(CONTAIN | WITH) ${LABELLED} ${GIVEN} TEXT? (IN | AS PART) ${A_NAME}`, part('middle')),
  term('name', `${LABELLED} ${LEADING} TEXT? (IN | AS PART) ${A_NAME}`, part('middle')),
  term('name', `${ITS_NAME} INSIDE? (CONTAIN | WITH) SPACES | (CONTAIN | WITH) SPACES IN ${ITS_NAME}`, () => ({
    part: 'middle',
    globs: ['* *'],
  })),
  term('name', `${ITS_NAME}? (STARTS CHARACTERS LETTER? | BY? CHARACTERS AT_START)`, (m) => ({
    part: 'prefix',
    globs: [`${m.word('CHARACTERS')}*`],
  })),
  term('name', `${ITS_NAME}? (ENDS CHARACTERS LETTER? | BY? CHARACTERS AT_END)`, (m) => ({
    part: 'suffix',
    globs: [`*${m.word('CHARACTERS')}`],
  })),
  term(
    'name',
    `${ITS_NAME} INSIDE? (CONTAIN | WITH) CHARACTERS LETTER? | (CONTAIN | WITH) CHARACTERS LETTER? IN ${A_NAME}`,
    (m) => ({
      part: 'middle',
      globs: [`*${m.word('CHARACTERS')}*`],
    }),
  ),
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
  // "The output files" are some sort of file, but not one that is known.
  clause(
    '(THE | ALL | FOR) !(KIND | EXTENSION) VERB_OR_NOUN !GLUE &(FILES | DIRS) (FILE | DIRS)',
    { fault: 'unknown' },
    0,
  ),
  clause('LOGS FILE?', { name: kind(['*.log']), cue: 'logs' }, 0.9),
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
    '!(host | numeral | &literal fileName) value !(POSSESSIVE | GLUE) (DIRS | DIR) !INSIDE',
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
    'NAMED WITH &(STARTS | EXT) | BY NAME | (CONTAIN_ALSO | OPEN CONTAIN) HIDDEN (FILE | DIRS | AND)* | HIDDEN FILE? INCLUDED',
    {},
  ),
];
