import type { Meaning } from '../meaning';
import { globOfValue, globsOfPart, isKnownEnding } from '../name-globs';
import { clause, term, type Match } from '../production';
import { COUNTABLE } from '../vocabulary/file-kinds';
import { ITS_NAME, JOIN, LABELLED } from './notation';
import { isDescriptive } from './values';
import { endsInClause } from './commas';
import { given } from './name-tests';

const FOLDER = '((DIR | DIRS | SUBDIRS | PATH) TREE?)';
const AFTER = `(FILE | ${FOLDER})? INSIDE? FILE? (AND (SUBDIRS | CONTENT))?`;
const LEAD = '(SHOW | FIND | SEARCH | RECURSIVE &IN | FILLER)? (FILE | CONTENT | PATH &IN)? (FILLER? IN)?';
const NOT_LEAD = '(SHOW | FIND | SEARCH | FILLER)? FILE?';
const MORE = `(COMMA? (AND | OR) &(THOSE | FILE | ${FOLDER}) ${LEAD} skipped)*`;

/** Directories that build tools make, which look like endings. */
const TOOL_FOLDER = /^\.(?:gradle|terraform|tox|next|nuxt|mvn|cargo|npm|yarn)$/;

const excluded = (globs: string[]): Meaning => ({ fields: { exclude: globs } });

function skipped(m: Match): Meaning | undefined {
  const globs = m.all('skipped').flat();
  if (endsInClause(m, globs[0] ?? '')) return undefined;
  return globs.some((glob) => glob.includes('/')) ? { fault: 'inexpressible' } : excluded(globs);
}

const namesSubdirectory = (m: Match): boolean =>
  !/[,，]/.test(m.text) &&
  !m.get('skipped').some((glob) => /^\*?\./.test(glob) && isKnownEnding(glob.replace(/^\./, '*.')));

/** "Skip the pdfs" leaves out a sort of file. */
const globsOfWord = (text: string): string[] =>
  text.endsWith('s') && COUNTABLE.includes(text.slice(0, -1)) ? [`*.${text.slice(0, -1)}`] : globOfValue(text).globs;

function plainNames(m: Match): string[] | undefined {
  const values = m.has('values') ? m.get('values').items : m.all('forced');
  if (values.some((value) => isDescriptive(value) && /(?:ed|ing|ble|ous)$/.test(value.text)) && !m.has('DIR'))
    return undefined;
  const texts = values.map(({ text }) => text.replace(/^\.\/|\/$/g, ''));
  if (m.has('DIR', 'DIRS', 'SUBDIRS')) return texts;
  return texts.flatMap((text) => (TOOL_FOLDER.test(text) && !m.has('FILE') ? text : globsOfWord(text)));
}

function partButNotPart(m: Match): Meaning | undefined {
  const [name, unwanted] = m
    .all('values')
    .map(({ items, both }, index) => globsOfPart('middle', items, both && index === 0));
  return name && unwanted && { name, ...excluded(unwanted.globs) };
}

export const EXCLUSIONS = [
  // In "skip the tmp directory", tmp is a name and not an ending.
  term('skipped', `${FOLDER} values (AND SUBDIRS)? | !mode (values | forced) ${FOLDER} INSIDE? FILE?`, plainNames),
  term(
    'skipped',
    `(${FOLDER} (WITH &NAME)? | WITH)? names ${AFTER}`,
    (m) => (/^[a-z]+\s*(?:目录|文件夹)/.test(m.text) ? undefined : m.get('names').globs),
    0.15,
  ),
  term(
    'skipped',
    'value ((COMMA | COMMA? (AND | OR)) value)+ (DIRS | DIR)',
    (m) => m.all('value').map(({ text }) => text.replace(/^\.\/|\/$/g, '')),
    -0.5,
  ),
  term('skipped', `!(KIND FILE | mode (DIRS | FILE)) values ${AFTER}`, plainNames, 0.1),
  term('skipped', `${FOLDER}? paths ${AFTER}`, (m) => m.get('paths')),
  term('skipped', 'KIND &fileName names FILE?', (m) => m.get('names').globs),
  // "The backup files ending in .bkp" are one set of files.
  term(
    'skipped',
    '(KIND | LOGS) FILE? &(ENDS | STARTS | NAMED | WITH | MATCH) WITH? names',
    (m) => m.get('names').globs,
  ),
  term('skipped', 'values (THESE_SEVERAL | count) (DIR | DIRS) INSIDE?', plainNames),
  term(
    'skipped',
    `HIDDEN (FILE | DIR | DIRS)? COMMA? (AND | OR) skipped`,
    (m) => (/[,，](?! ?(?:and|or) )/.test(m.text) ? undefined : ['.*', ...m.get('skipped')]),
    -0.1,
  ),
  term(
    'skipped',
    `(names | values) (FILE | DIR | DIRS)? ${JOIN} HIDDEN (FILE | DIR | DIRS)?`,
    (m) => {
      const globs = m.has('names') ? m.get('names').globs : plainNames(m);
      return globs && m.has('AND', 'OR') ? [...globs, '.*'] : undefined;
    },
    0.2,
  ),
  term('skipped', 'DIR_NAME !FILE', (m) => [m.text]),
  term('skipped', 'LOGS FILE?', () => ['*.log']),

  clause(
    `(EXCEPT | NOT (SEARCH | FIND | GO | RECURSIVE | FILLER | THOSE)* &IN | NOT CONTAIN_ALSO) ${LEAD} skipped ${MORE} BESIDES? !(AND DIR_NAME !FILE)`,
    skipped,
    0.7,
  ),
  clause(`NOT DASH? ${NOT_LEAD} &(${FOLDER} names | LOGS | values ${FOLDER}) skipped`, skipped, 0.75),
  clause(
    `NOT DASH? ${NOT_LEAD} WITH? names FILE?`,
    (m) => ({
      ...excluded(m.get('names').globs),
      cue: /^(?:(?:without|w\/o|no|(?:don'?t|doesn'?t|not) (?:have|got)) |没有?|无)\s*(?:an? )?[\w.*-]+(?: files?|\s*文件)?$/i.test(
        m.text,
      )
        ? 'lacking'
        : undefined,
    }),
    0.9,
  ),
  // A comma before this form parts clauses, as in "js文件，node_modules不要".
  clause(
    'skipped LEFT_OUT &(END | COMMA | STOP | FILE | FILLER)',
    // In ".sh 子目录不用看" the ending is what is sought, and the rest says how deep.
    (m) => (/[,，]|子(?:目录|文件夹)/.test(m.text) && !namesSubdirectory(m) ? undefined : skipped(m)),
    0.7,
  ),
  clause(
    `${ITS_NAME} INSIDE? NOT (names | (CONTAIN | WITH) ${LABELLED} (values | phrase | dictated) | (MATCH PATTERN?)? values) (&POSSESSIVE FILE)?`,
    (m) => {
      const part = m.has('CONTAIN', 'WITH') ? 'middle' : 'whole';
      const test = m.has('names') ? m.get('names') : globsOfPart(part, given(m), false);
      return test && excluded(test.globs);
    },
    0.8,
  ),
  // The second verb is still about the name.
  clause(
    `${ITS_NAME} INSIDE? (CONTAIN | WITH) ${LABELLED} values COMMA? (BUT | AND) NOT (CONTAIN | WITH | !fileName) ${LABELLED} values`,
    partButNotPart,
  ),
  clause(
    `(CONTAIN | WITH) ${LABELLED} values IN ${ITS_NAME} COMMA? (BUT | AND) NOT !fileName ${LABELLED} values`,
    partButNotPart,
  ),
  clause('EXT (NOT | EXCEPT | BUT) values | LACK values EXT', (m) => {
    const test = globsOfPart('extension', m.get('values').items, false);
    return test && excluded(test.globs);
  }),
  clause(`FILE BUT !(NOT | ONLY) ${LEAD} skipped`, skipped),
  clause('!START BUT &bareName names !ONLY', (m) =>
    /^but/i.test(m.text) ? excluded(m.get('names').globs) : undefined,
  ),
  clause('literal', (m) => (/^![^!/]*[*.]/.test(m.text) ? excluded([m.text.slice(1)]) : undefined), 0.5),
  clause('&START NOT &DIR_NAME skipped', skipped),
  clause('values THESE_SEVERAL (DIR | FILE)? LEFT_OUT', (m) => {
    const globs = plainNames(m);
    return globs && !/[,，]/.test(m.text) ? excluded(globs) : undefined;
  }),
  clause(`LEAVING ${LEAD} skipped LEFT_ASIDE`, skipped, 0.7),
  clause(
    'EXCEPT (SYMLINK | DIRS) (AND | OR) &(LOGS | bareName) skipped',
    (m) => ({ ...skipped(m), noun: m.has('SYMLINK') ? 'regular' : 'file' }),
    0.7,
  ),
  clause('VISIBLE', excluded(['.*'])),
];
