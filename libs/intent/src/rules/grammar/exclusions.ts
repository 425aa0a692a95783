import type { Meaning } from '../meaning';
import { globOfValue, globsOfPart } from '../name-globs';
import { clause, term, type Match } from '../production';
import { ITS_NAME, LABELLED } from './names';

const FOLDER = '((DIR | DIRS | SUBDIRS | PATH) TREE?)';
const AFTER = `(FILE | ${FOLDER})? INSIDE? FILE?`;
const LEAD = '(SHOW | FIND | SEARCH | RECURSIVE | FILLER)? (FILE | CONTENT)? (FILLER? IN)?';
const NOT_LEAD = '(SHOW | FIND | SEARCH | FILLER)? FILE?';
const MORE = `(COMMA? (AND | OR) &(THOSE | FILE | ${FOLDER}) ${LEAD} skipped)*`;

const excluded = (globs: string[]): Meaning => ({ fields: { exclude: globs } });

function skipped(m: Match): Meaning {
  const globs = m.all('skipped').flat();
  return globs.some((glob) => glob.includes('/')) ? { fault: 'inexpressible' } : excluded(globs);
}

function plainNames(m: Match): string[] {
  const values = m.has('values') ? m.get('values').items : m.all('forced');
  const texts = values.map(({ text }) => text.replace(/^\.\/|\/$/g, ''));
  return m.has('DIR', 'DIRS', 'SUBDIRS') ? texts : texts.flatMap((text) => globOfValue(text).globs);
}

export const EXCLUSIONS = [
  // In "skip the tmp directory", tmp is a name and not an ending.
  term('skipped', `${FOLDER} values | (values | forced) ${FOLDER} INSIDE? FILE?`, plainNames),
  term('skipped', `(${FOLDER} (WITH &NAME)? | WITH)? names ${AFTER}`, (m) => m.get('names').globs, 0.15),
  term('skipped', `!(KIND FILE) values ${AFTER}`, plainNames, 0.1),
  term('skipped', `${FOLDER}? paths ${AFTER}`, (m) => m.get('paths')),
  term('skipped', 'DIR_NAME !FILE', (m) => [m.text]),
  term('skipped', 'LOGS FILE?', () => ['*.log']),

  clause(
    `(EXCEPT | NOT (SEARCH | FIND | RECURSIVE | FILLER)* &IN | NOT CONTAIN_ALSO) ${LEAD} skipped ${MORE} BESIDES?`,
    skipped,
    0.7,
  ),
  clause(`NOT DASH? ${NOT_LEAD} &(${FOLDER} names | LOGS | values ${FOLDER}) skipped`, skipped, 0.75),
  clause(`NOT DASH? ${NOT_LEAD} WITH? names FILE?`, (m) => excluded(m.get('names').globs), 0.9),
  // A comma before this form parts clauses, as in "js文件，node_modules不要".
  clause(
    'skipped LEFT_OUT &(END | COMMA | STOP | FILE | FILLER)',
    (m) => (/[,，]/.test(m.text) ? undefined : skipped(m)),
    0.7,
  ),
  clause(
    `${ITS_NAME} INSIDE? NOT (name | (CONTAIN | WITH) ${LABELLED} values | (MATCH PATTERN?)? values)`,
    (m) => {
      const part = m.has('CONTAIN', 'WITH') ? 'middle' : 'whole';
      const test = m.has('name') ? m.get('name') : globsOfPart(part, m.get('values').items, false);
      return test && excluded(test.globs);
    },
    0.9,
  ),
  clause('EXT NOT values', (m) => {
    const test = globsOfPart('extension', m.get('values').items, false);
    return test && excluded(test.globs);
  }),
  clause(`FILE BUT !(NOT | ONLY) ${LEAD} skipped`, skipped),
  clause('&START NOT &DIR_NAME skipped', skipped),
  clause('VISIBLE', excluded(['.*'])),
];
