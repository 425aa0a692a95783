import type { Meaning, Noun } from '../meaning';
import { clause, scanned, term, type Match } from '../production';

const FOLDER = '(DIR TREE? | TREE)';
const BELOW_IT = `((COMMA? (AND | OR) | COMMA | WITH | CONTAIN) (IN | RECURSIVE)? (SUBDIRS | RECURSIVE | (DIRS | FILE)? IN &(END | COMMA | STOP | FOR | WITH | FILLER | SHOW | EXCEPT | NAME | MODIFIED | GLUE)))? INSIDE?`;
const FROM = '(IN ((AND | OR) IN)? | ON)?';
const LOOK = '(GO | FIND | SEARCH | SHOW | RECURSIVE | CONTAIN)';

const inPaths = (paths: string[]): Meaning => ({ fields: { paths } });
const noun = (name: Noun): Meaning => ({ noun: name });

/** In 属主是 bob 的目录 /srv 下, the directories are what is sought, and no part of what follows. */
const takesNoun = (m: Match): boolean => m.isPrecededBy('POSSESSIVE') && /^(?:目录|文件夹)\s/.test(m.text);

function depth(m: Match): Meaning | undefined {
  if (takesNoun(m)) return undefined;
  const isStrict = m.words('BELOW').some((word) => /^(?:less than|fewer than|小于|少于|不到)$/.test(word));
  return { fields: { maxDepth: m.get('count') - (isStrict ? 1 : 0) } };
}

export const PLACES = [
  scanned('path', ({ kind, text, whole }) => {
    const isPath = kind === 'path' || (kind === 'quoted' && text.startsWith('/')) || whole?.text === '/';
    return isPath ? { value: text.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '') } : undefined;
  }),
  term('paths', 'path ((DIR? INSIDE? (COMMA | COMMA? (AND | OR)) IN? DIR?)? path)*', (m) => m.all('path')),

  clause(`${FROM} (${FOLDER} NAMED? | DIR? TREE IN)? paths (!RELATIVE ${FOLDER})? ${BELOW_IT}`, (m) =>
    takesNoun(m) ? undefined : inPaths(m.get('paths')),
  ),
  clause(`${FROM} (DIRS paths | paths DIRS) ${BELOW_IT}`, (m) =>
    m.get('paths').length > 1 ? inPaths(m.get('paths')) : undefined,
  ),
  clause(`${FROM} paths (count | THESE_SEVERAL) (DIR | DIRS | PLACE) INSIDE?`, (m) =>
    m.get('paths').length === (m.all('count')[0] ?? Math.max(2, m.get('paths').length))
      ? inPaths(m.get('paths'))
      : undefined,
  ),
  clause(
    `${FROM} (SYSTEM | WHOLE !(FLEET | GROUP_OF_HOSTS) HOST) (DIR? TREE | DIR &INSIDE)? (INSIDE | UPON)?`,
    inPaths(['/']),
  ),
  clause(`${FROM} (SYSTEM? ROOT (OPEN? path CLOSE?)? ${FOLDER} path? | ROOT path) ${BELOW_IT}`, (m) =>
    m.all('path').every((path) => path === '/') ? inPaths(['/']) : undefined,
  ),
  clause('(MODIFIED | CREATED) TO DIR? paths', (m) => ({ ...inPaths(m.get('paths')), cue: 'modified' }), 2),
  clause('IN TOP_DIR (DIR TREE? | !(FILE | DIRS)) | TOP_DIR DIR? INSIDE', (m) => inPaths([`/${m.word('TOP_DIR')}`])),
  clause('IN ROOT !(USER | GROUP | POSSESSIVE)', inPaths(['/'])),
  // There is no current directory in a fleet, so it stands for every root.
  clause(`${FROM} (CURRENT+ ${FOLDER} DOT? | HERE | DIR TREE | DOT DIR | DIR DOT) ${BELOW_IT}`, {}, 0.5),
  clause(`IN (CURRENT !DIR | FILLER* DIR) ${BELOW_IT} | DIR INSIDE`, {}, 1.2),
  clause('CONTAIN &(EVERY FILE NAMED)', {}),
  clause('(SINCE | AT_PLACE) &path', {}),
  clause('IN paths VOLUME', (m) => inPaths(m.get('paths'))),
  clause('IN (DOT_WORD (OPEN DOT CLOSE | DOT)? | DOT) &(COMMA | FIND | SHOW | SEARCH)', {}),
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
  clause('(AND | WITH | CONTAIN_ALSO) IN? SHALLOW SUBDIRS', { fields: { maxDepth: 2 } }),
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
  clause(`NOT ${LOOK}* (ABOVE | DEPTH) count (SUBDIRS | DIRS) DEPTH?`, depth),
  clause('BELOW? LEVEL count | (BELOW | NOT ABOVE)? count (DIRS | SUBDIRS | DIR)? DEPTH OR_LESS?', depth),
  clause('(BELOW | NOT ABOVE) count (DIRS | SUBDIRS) RECURSIVE', depth),
  clause('RECURSIVE? (TO | BELOW) count ORDINAL LEVEL', depth),
  clause('FROM_LEVEL count LEVEL', { fault: 'inexpressible' }, 0.5),
  clause(`count LEVEL &(SUBDIRS | DIRS | DIR)`, depth, 0.5),
  clause(
    `ONLY IN CURRENT+ DIR !(TREE | AND) | GIVEN_DIR ONLY | ONLY GIVEN_DIR &(END | STOP | COMMA) | IN CURRENT+ DIR ONLY &(END | STOP | COMMA | CLOSE)`,
    { fields: { maxDepth: 1 } },
    0.6,
  ),
  clause('IN (paths DIR | DIR paths) ONLY &(END | STOP | COMMA | CLOSE) | IN paths DIR? ITSELF', (m) => ({
    fields: { paths: m.get('paths'), maxDepth: 1 },
  })),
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
  clause(
    'FILE (OR FILE)?',
    (m) => ({ noun: 'file', cue: m.text === 'file' && m.isPrecededBy('THE', 'WHICH') ? 'one' : undefined }),
    0.5,
  ),
  clause('(DIR | DIRS | SUBDIRS) ((SLASH | OR) (DIR | DIRS | SUBDIRS))? (NAME &(END | STOP | IN))?', noun('directory')),
  clause('SYMLINK ((SLASH | OR) SYMLINK)? FILE?', noun('symlink')),
  clause(
    '(NOT (CONTAIN | DASH | OF_TYPE)? | EXCEPT | FILE BUT) (DIRS | DIR) | &START DIR LEFT_OUT',
    noun('file'),
    1.45,
  ),
  // This outweighs an earlier "anything".
  clause('DIRS ONLY &(END | STOP | COMMA) | &START BUT? ONLY (DIRS | DIR) &(END | STOP | COMMA)', {
    fields: { type: 'directory' },
    noun: 'directory',
    cue: 'only',
  }),
  clause('(CONTAIN_ALSO | ALONG) SYMLINK | &START SYMLINK INCLUDED', {}, 0.9),
  clause(
    '(CONTAIN_ALSO | ALONG) (DIRS | DIR &(END | STOP | COMMA)) | &START (DIRS | DIR) INCLUDED',
    { fields: { type: 'any' } },
    0.95,
  ),
  // Both are what a search finds anyway.
  clause('REGULAR? FILE (AND | OR | SLASH) SYMLINK | SYMLINK (AND | OR | SLASH) REGULAR? FILE', noun('file')),
  clause('(NOT | EXCEPT) (DIRS (OR | AND) SYMLINK | SYMLINK (OR | AND) DIRS)', noun('regular')),
  clause(
    '(NOT | EXCEPT) REGULAR? FILE &(END | STOP | COMMA | CLOSE)',
    (m) => (/\b(?:th(?:e|at|is))\b|的/.test(m.text) ? undefined : noun('directory')),
    1.5,
  ),
  clause('(NOT | EXCEPT) SYMLINK', noun('regular')),
];
