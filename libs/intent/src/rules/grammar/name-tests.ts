import type { NameTest, Value } from '../meaning';
import { globOfValue, globsOfPart, isFileName, isKnownEnding } from '../name-globs';
import { term, type Match } from '../production';
import { runsOn } from './commas';
import { ITS_NAME, JOIN, LABELLED } from './notation';
import { isBareChinese, isPlainWord } from './values';

const A_NAME = `(${ITS_NAME} | DIR POSSESSIVE? NAME)`;
const IN_NAME = `((IN | OF) ${A_NAME} | ${ITS_NAME} &(END | STOP | COMMA))`;
const GIVEN = '(values | forced | phrase (OR phrase)*)';
/** Before the word that says what it is, and with none ahead of it, a value cannot be just any word. */
const LEADING = '(values | phrase)';
const PIECE = `(numeral &TEXT)? (TEXT | PATTERN | NAME | LETTER)? ${GIVEN} ${IN_NAME}?`;
const BEFORE_EXTENSION = `${ITS_NAME}? (ENDS | WITH | BY)?`;

export function given(m: Match): Value[] {
  return m.has('values') ? m.get('values').items : m.all('forced', 'phrase', 'dictated', 'value', 'literal');
}

export function part(name: Exclude<NameTest['part'], 'kind'> | 'extension'): (m: Match) => NameTest | undefined {
  return (m) =>
    // Unquoted words make one name only as in My Documents.
    m.has('phrase') && /^(?!\p{Script=Han}|\S+$)(?![A-Z]\w*(?: [A-Z\d][\w.]*)+$)/u.test(m.get('phrase').text)
      ? undefined
      : globsOfPart(name, given(m), m.has('values') && m.get('values').both);
}

export const kind = (globs: string[]): NameTest => ({ part: 'kind', globs });

/** A comma between a name and an ending is a little more likely to part clauses than to join the two. */
const isMixed = (m: Match): boolean => m.has('COMMA') && new Set(m.all('bareName').map((test) => test.part)).size > 1;

export function anyOf(m: Match): NameTest {
  const tests = m.all('name', 'bareName');
  const { part: first } = m.get('name', 'bareName');
  return {
    part: tests.every((test) => test.part === first) ? first : 'whole',
    globs: tests.flatMap(({ globs }) => globs),
    isBare: m.has('bareName') || m.get('name').isBare,
  };
}

/** The ways to say something about a name. Whether it is wanted or left out is for the clauses that use them. */
export const NAME_TESTS = [
  term('fileName', '!EXTENSION literal', (m) =>
    isFileName(m.get('literal').text) ? globOfValue(m.get('literal').text) : undefined,
  ),
  // "The .mp4s" are several, and have no s in their names.
  term(
    'fileName',
    'literal',
    (m) => {
      const ending = m.isPrecededBy('THE', 'ALL') && /^(\.\w{3,})s$/.exec(m.text)?.[1];
      return ending && isKnownEnding(`*${ending}`) && !isKnownEnding(`*${m.text}`) ? globOfValue(ending) : undefined;
    },
    -0.2,
  ),
  term('fileName', 'FILENAME', (m) => ({ part: 'whole', globs: [m.text] })),
  term(
    'fileName',
    '!VERB_OR_ENDING EXTENSION | EXTENSION &(FILE | SUCH_FILES | COMMA | AND | OR | INSIDE | END)',
    (m) =>
      // "Where do logs go" ends in a verb.
      m.text === 'go' && m.isPrecededBy('LOGS', 'FILE', 'KIND')
        ? undefined
        : { part: 'suffix', globs: [`*.${m.word('EXTENSION')}`] },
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
  term('name', 'bareName', (m) => ({ ...m.get('bareName'), isBare: true })),
  term('name', `HIDDEN | ${ITS_NAME}? (STARTS DOT_WORD | BY? (DOT_WORD | DOT) AT_START)`, () => ({
    part: 'prefix',
    globs: ['.*'],
  })),
  term(
    'name',
    `(NAMED (EXACTLY | AS)? | ${ITS_NAME} (NAMED | EXACTLY | MATCH | SET | !IN AS)? !(&OTHERS grant)) ${LABELLED} ${GIVEN}`,
    (m) =>
      // A bare "name" before ordinary words is more often about what to print.
      (m.has('forced') && !m.has('NAMED') && !/\b(?:is|are)\b|[是为]/.test(m.text)) ||
      // Without 叫 or 是, unquoted Chinese after 名字 goes on with the sentence: 名字里带季度.
      (!m.has('NAMED') && !/[是为]/.test(m.text) && given(m).some(isBareChinese)) ||
      (/names (?:of .*)?\w+$/.test(m.text) && given(m).every(isPlainWord)) ||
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
  term('name', `${ITS_NAME}? BEGINNING !GLUE &literal values`, part('prefix')),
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
    `${ITS_NAME} INSIDE? (CONTAIN | CONTAIN_ALSO | WITH | LIKE | TEXT) ${LABELLED} ${GIVEN} (TEXT | CONTENT)?`,
    part('middle'),
    -0.05,
  ),
  term('name', `${ITS_NAME} INSIDE? (CONTAIN | WITH) ${LABELLED} dictated (OR dictated)* TEXT?`, part('middle')),
  term('name', 'WITH literal !IN AS NAME', part('whole')),
  term('name', 'NAMED dictated', part('whole')),
  term(
    'name',
    `(NAMED LIKE | LIKE NAMED | HALF_REMEMBERED LIKE?) ${GIVEN} LIKE? | NAMED ${GIVEN} LIKE`,
    part('middle'),
  ),
  term('name', `(CONTAIN | CONTAIN_ALSO | WITH) ${LABELLED} ${GIVEN} TEXT? (IN | AS PART) ${A_NAME}`, part('middle')),
  term('name', `${LABELLED} ${LEADING} TEXT? APPEARS? (IN | AS PART) ${A_NAME}`, part('middle')),
  term('name', `${ITS_NAME} INSIDE? (CONTAIN | WITH) SPACES | (CONTAIN | WITH) SPACES IN ${ITS_NAME}`, () => ({
    part: 'middle',
    globs: ['* *'],
  })),
  term('name', `${ITS_NAME}? (STARTS CHARACTERS LETTER? | (BY | WITH)? CHARACTERS AT_START (OF NAME)?)`, (m) => ({
    part: 'prefix',
    globs: [`${m.word('CHARACTERS')}*`],
  })),
  term('name', `${ITS_NAME}? (ENDS CHARACTERS LETTER? | (BY | WITH)? CHARACTERS AT_END (OF NAME)?)`, (m) => ({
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
  term('name', `${ITS_NAME}? ENDS TILDE | BY? TILDE AT_END`, () => ({ part: 'suffix', globs: ['*~'] })),
  term('names', 'name', anyOf),
  term('names', 'name (FILE? COMMA? OR WITH? FILE? name)+', anyOf, 0.5),
  term('names', `bareName (FILE? ${JOIN} bareName)+`, (m) => (runsOn(m) || isMixed(m) ? undefined : anyOf(m))),
  term('names', `bareName (FILE? ${JOIN} bareName)+`, (m) => (runsOn(m) ? undefined : anyOf(m)), 0.2),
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
];
