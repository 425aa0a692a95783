import type { Meaning } from '../meaning';
import { clause } from '../production';

const USAGE: Meaning = { fields: { totals: { by: 'directory' } } };

export const ABILITIES = [
  clause('FOLLOW+ (CREATED LINES?)?', { fields: { follow: true } }),
  clause('FOLLOW SYMLINK', { fault: 'inexpressible' }),
  clause('COMPARE', { fields: { hash: true } }),
  clause('DISK* USAGE (DISK | USAGE)*', USAGE),

  clause('ON DISK', {}),
  clause('PER HOST UPON?', { cue: 'per-host' }, 0.9),
  // "List each directory" asks for no totals.
  clause('PER (DIR | SUBDIRS)', (m) => (/^each/i.test(m.text) ? undefined : USAGE)),
  clause('(DIR | DIRS | SUBDIRS) INSIDE? WITH? MOST_FILES | MOST_FILES (DIR | SUBDIRS)?', USAGE),
  clause('COUNT', { cue: 'count' }),

  clause('PREVIEW', { action: { kind: 'preview' } }, 1.5),
  clause('(IN | FILLER)? LINES count | NTH count LINES', (m) => ({
    action: { kind: 'preview', line: m.get('count') },
  })),
  clause('CONTENT OF path | path CONTENT &(END | STOP)', (m) =>
    /\/[^/*]+\.[a-z]{2,}$/.test(m.get('path'))
      ? { fields: { paths: [m.get('path')] }, action: { kind: 'preview' } }
      : undefined,
  ),
  clause('DOWNLOAD', { action: { kind: 'download' } }, 1.5),
  clause(
    '(EXPORT | DOWNLOAD | SAVE) (FILLER | CURRENT | RESULTS | SHOW)* AS? FORMAT FILE? | AS FORMAT &(END | STOP)',
    (m) =>
      m.has('EXPORT', 'AS') && !m.text.includes('到的')
        ? { action: { kind: 'export', format: m.word('FORMAT') === 'csv' ? 'csv' : 'ndjson' } }
        : undefined,
    0.5,
  ),
  clause('EXPORT', { action: { kind: 'export', format: 'csv' } }, 1.5),
];
