import type { Meaning, Noun } from '../meaning';
import { clause, scanned, term, type Match } from '../production';

const FOLDER = '(DIR TREE? | TREE)';
const BELOW_IT = `((COMMA? AND | COMMA | WITH | CONTAIN) (IN | RECURSIVE)? (SUBDIRS | RECURSIVE | IN &(END | COMMA | STOP | FOR | WITH | FILLER | SHOW | EXCEPT | NAME | MODIFIED | GLUE)))? INSIDE?`;
const FROM = '(IN (AND IN)? | ON)?';
const LOOK = '(FIND | SEARCH | SHOW | RECURSIVE | CONTAIN)';

const inPaths = (paths: string[]): Meaning => ({ fields: { paths } });
const noun = (name: Noun): Meaning => ({ noun: name });
const depth = (m: Match): Meaning => ({ fields: { maxDepth: m.get('count') } });

export const PLACES = [
  scanned('path', ({ kind, text, whole }) => {
    const isPath = kind === 'path' || (kind === 'quoted' && text.startsWith('/')) || whole?.text === '/';
    return isPath ? { value: text.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '') } : undefined;
  }),
  term('paths', 'path ((DIR? INSIDE? (COMMA | COMMA? (AND | OR)) IN? DIR?)? path)*', (m) => m.all('path')),

  clause(`${FROM} (${FOLDER} (NAMED | IN)?)? paths ${FOLDER}? ${BELOW_IT}`, (m) =>
    // "Directory in /srv" asks for directories, but "the tree rooted in /srv" does not.
    m.has('IN') &&
    m.has('DIR') &&
    !m.has('TREE') &&
    /^\S+ (?:\S+ )?(?:in|under|from|inside|within|below|at) /i.test(m.text) &&
    /^(?:sub|dir|folder)/i.test(m.text)
      ? undefined
      : inPaths(m.get('paths')),
  ),
  clause(`${FROM} (DIRS paths | paths DIRS) ${BELOW_IT}`, (m) =>
    m.get('paths').length > 1 ? inPaths(m.get('paths')) : undefined,
  ),
  clause(`${FROM} SYSTEM ${FOLDER}? (INSIDE | UPON)?`, inPaths(['/'])),
  clause(`${FROM} (SYSTEM? ROOT (OPEN? path CLOSE?)? ${FOLDER} path? | ROOT path) ${BELOW_IT}`, (m) =>
    m.all('path').every((path) => path === '/') ? inPaths(['/']) : undefined,
  ),
  clause('IN ROOT !(USER | GROUP | POSSESSIVE)', inPaths(['/'])),
  // There is no current directory in a fleet, so it stands for every root.
  clause(`${FROM} (CURRENT+ ${FOLDER} | HERE | DIR TREE) ${BELOW_IT}`, {}, 0.5),
  clause(`IN (CURRENT | DIR) ${BELOW_IT}`, {}, 1.5),
  clause('(CONTAIN | IN | WITH) SUBDIRS INSIDE? | RECURSIVE (IN SUBDIRS)?', {}, 0.9),
  clause('(AND | COMMA)? FILE CONTENT', {}, 0.9),
  clause('HOME', { fault: 'relative-path' }),

  clause(`(NOT ${LOOK}* IN? | EXCEPT FILE? IN?) (SUBDIRS | RECURSIVE) (IN? (SUBDIRS | DIRS))? | NOT ${LOOK}+ IN? DIR`, {
    fields: { maxDepth: 1 },
  }),
  clause('SUBDIRS INSIDE? LEFT_OUT | SHALLOW', { fields: { maxDepth: 1 } }),
  clause(
    '(NOT ABOVE? | BELOW | LIMIT)? BELOW? RECURSIVE? DEPTH (BELOW | NOT ABOVE | LIMIT)? count LEVEL? OR_LESS?',
    depth,
  ),
  clause(
    `(NOT ABOVE | BELOW | LIMIT)? ${LOOK}* BELOW? count (DIR | SUBDIRS)? LEVEL (DEPTH | RECURSIVE | IN? SUBDIRS)? OR_LESS?`,
    depth,
  ),
  clause('BELOW? LEVEL count | BELOW? count DEPTH', depth),

  clause('FILE (OR | SLASH | AND) (DIR | DIRS | SUBDIRS) | (DIR | DIRS) (OR | SLASH | AND) FILE', {
    fields: { type: 'any' },
  }),
  clause('REGULAR ((SLASH | OR)? REGULAR)? FILE?', noun('regular')),
  clause('FILE (OR FILE)?', noun('file'), 0.5),
  clause('(DIR | DIRS | SUBDIRS) ((SLASH | OR) (DIR | DIRS | SUBDIRS))? NAME?', noun('directory')),
  clause('SYMLINK ((SLASH | OR) SYMLINK)? FILE?', noun('symlink')),
  clause('(NOT | EXCEPT) (DIRS | DIR)', noun('file'), 1.5),
  clause('(NOT | EXCEPT) SYMLINK', noun('regular')),
];
