import type { Meaning, Noun } from '../meaning';
import { clause, scanned, term, type Match } from '../production';

const FOLDER = '(DIR TREE? | TREE)';
const BELOW_IT = `((COMMA? (AND | OR) | COMMA | WITH | CONTAIN) (IN | RECURSIVE)? (SUBDIRS | RECURSIVE | (DIRS | FILE)? IN &(END | COMMA | STOP | FOR | WITH | FILLER | SHOW | EXCEPT | NAME | MODIFIED | GLUE)))? INSIDE?`;
const FROM = '(IN ((AND | OR) IN)? | ON)?';
const LOOK = '(GO | FIND | SEARCH | SHOW | RECURSIVE | CONTAIN)';

const inPaths = (paths: string[]): Meaning => ({ fields: { paths } });
const noun = (name: Noun): Meaning => ({ noun: name });
const depth = (m: Match): Meaning => ({ fields: { maxDepth: m.get('count') } });

export const PLACES = [
  scanned('path', ({ kind, text, whole }) => {
    const isPath = kind === 'path' || (kind === 'quoted' && text.startsWith('/')) || whole?.text === '/';
    return isPath ? { value: text.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '') } : undefined;
  }),
  term('paths', 'path ((DIR? INSIDE? (COMMA | COMMA? (AND | OR)) IN? DIR?)? path)*', (m) => m.all('path')),

  clause(`${FROM} (${FOLDER} NAMED? | DIR? TREE IN)? paths (!RELATIVE ${FOLDER})? ${BELOW_IT}`, (m) =>
    inPaths(m.get('paths')),
  ),
  clause(`${FROM} (DIRS paths | paths DIRS) ${BELOW_IT}`, (m) =>
    m.get('paths').length > 1 ? inPaths(m.get('paths')) : undefined,
  ),
  clause(`${FROM} SYSTEM (DIR? TREE | DIR &INSIDE)? (INSIDE | UPON)?`, inPaths(['/'])),
  clause(`${FROM} (SYSTEM? ROOT (OPEN? path CLOSE?)? ${FOLDER} path? | ROOT path) ${BELOW_IT}`, (m) =>
    m.all('path').every((path) => path === '/') ? inPaths(['/']) : undefined,
  ),
  clause('IN TOP_DIR (DIR TREE? | !(FILE | DIRS)) | TOP_DIR DIR? INSIDE', (m) => inPaths([`/${m.word('TOP_DIR')}`])),
  clause('IN ROOT !(USER | GROUP | POSSESSIVE)', inPaths(['/'])),
  // There is no current directory in a fleet, so it stands for every root.
  clause(`${FROM} (CURRENT+ ${FOLDER} DOT? | HERE | DIR TREE | DOT DIR | DIR DOT) ${BELOW_IT}`, {}, 0.5),
  clause(`IN (CURRENT !DIR | FILLER* DIR) ${BELOW_IT} | DIR INSIDE`, {}, 1.2),
  clause('DIR? CONTENT &OF', noun('file')),
  clause(
    '(CONTAIN | IN | WITH | CONTAIN_ALSO (FILE? IN)?) SUBDIRS INSIDE? | SUBDIRS INSIDE | RECURSIVE (IN SUBDIRS)?',
    {},
    0.9,
  ),
  clause('(AND | COMMA)? FILE CONTENT', {}, 0.9),
  // "And two levels below" counts from the directory's own entries.
  clause(
    `${FROM} (paths | CURRENT+ | ROOT) ${FOLDER}? AND BELOW? count LEVEL (RECURSIVE | IN &(FOR | END | STOP | COMMA))`,
    (m) => ({
      fields: { paths: m.has('ROOT') ? ['/'] : m.all('paths')[0], maxDepth: m.get('count') + 1 },
    }),
  ),
  clause('HOME', { fault: 'relative-path' }),
  clause(`${FROM} HOME (OPEN | IN)? paths CLOSE? ${BELOW_IT}`, (m) => inPaths(m.get('paths'))),

  clause(
    `(NOT DASH? (${LOOK} | FILLER)* IN? | EXCEPT (SEARCH | FILE)? IN?) (SUBDIRS | RECURSIVE) (IN? (SUBDIRS | DIRS))? | NOT (GO | RECURSIVE | SEARCH)+ IN? DIR`,
    {
      fields: { maxDepth: 1 },
    },
  ),
  clause('SUBDIRS INSIDE? LEFT_OUT | SHALLOW', { fields: { maxDepth: 1 } }),
  clause(
    '(NOT ABOVE? | BELOW | LIMIT)? BELOW? (RECURSIVE | SEARCH | DIR)? DEPTH LEVEL? (BELOW | NOT ABOVE | LIMIT | TO | SET)? count LEVEL? OR_LESS?',
    depth,
  ),
  // In 只搜索两层目录 the directories are searched, and not sought.
  clause(`(ONLY | BELOW)? ${LOOK}+ count LEVEL DIR &(COMMA | INSIDE | END | FIND | SEARCH)`, (m) =>
    m.has('SEARCH', 'RECURSIVE') && m.get('count') > 1 ? depth(m) : undefined,
  ),
  clause(
    `(NOT (${LOOK} | FILLER)* (ABOVE | DEPTH) | BELOW | LIMIT | TOP | FIRST)? ${LOOK}* (BELOW | TO)? count (DIR | SUBDIRS)? LEVEL (DEPTH | RECURSIVE | IN? (SUBDIRS | DIRS) !INSIDE | DIR &OR_LESS)? OR_LESS?`,
    depth,
  ),
  clause(`NOT ${LOOK}* (ABOVE | DEPTH) count (SUBDIRS | DIRS)`, depth),
  clause('BELOW? LEVEL count | (BELOW | NOT ABOVE)? count (DIRS | SUBDIRS | DIR)? DEPTH OR_LESS?', depth),
  clause('(BELOW | NOT ABOVE) count (DIRS | SUBDIRS) RECURSIVE', depth),
  clause('FROM_LEVEL count LEVEL', { fault: 'inexpressible' }, 0.5),
  clause('count LEVEL ONLY', depth),
  clause(`count LEVEL &(SUBDIRS | DIRS | DIR)`, depth, 0.5),
  clause(
    `ONLY IN CURRENT+ DIR !(TREE | AND) | GIVEN_DIR ONLY | IN CURRENT+ DIR ONLY &(END | STOP | COMMA | CLOSE)`,
    { fields: { maxDepth: 1 } },
    0.6,
  ),
  clause(
    '(ABOVE | EXACTLY) (DEPTH count | count (LEVEL | DEPTH)) | DEPTH (ABOVE | EXACTLY) count',
    { fault: 'inexpressible' },
    0.9,
  ),

  clause('FILE (OR | SLASH | AND) (DIR | DIRS | SUBDIRS) | (DIR | DIRS) (OR | SLASH | AND) FILE', {
    fields: { type: 'any' },
  }),
  clause('FILE? OF_TYPE (DIR | DIRS) FILE? | (DIR | DIRS) OF_TYPE FILE? | DIRECTORY_FILE | RELATIVE (DIRS | ONE DIR)', {
    fields: { type: 'directory' },
  }),
  clause('EMPTY FILE (AND | OR) EMPTY? (DIR | DIRS)', { fields: { empty: true, type: 'any' } }),
  clause('FILE COMMA DIRS (COMMA? (AND | OR)? SYMLINK)?', { fields: { type: 'any' } }),
  clause('REGULAR ((SLASH | OR)? REGULAR)? FILE?', noun('regular')),
  clause('FILE (OR FILE)?', noun('file'), 0.5),
  clause('(DIR | DIRS | SUBDIRS) ((SLASH | OR) (DIR | DIRS | SUBDIRS))? (NAME &(END | STOP | IN))?', noun('directory')),
  clause('SYMLINK ((SLASH | OR) SYMLINK)? FILE?', noun('symlink')),
  clause('(NOT CONTAIN? | EXCEPT) (DIRS | DIR)', noun('file'), 1.5),
  clause('(NOT | EXCEPT) (DIRS (OR | AND) SYMLINK | SYMLINK (OR | AND) DIRS)', noun('regular')),
  clause('(NOT | EXCEPT) REGULAR? FILE &(END | STOP | COMMA | CLOSE)', noun('directory'), 1.5),
  clause('(NOT | EXCEPT) SYMLINK', noun('regular')),
];
