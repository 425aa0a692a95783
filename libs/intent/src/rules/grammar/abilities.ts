import type { Meaning } from '../meaning';
import { clause } from '../production';

const usage = (by: 'host' | 'directory'): Meaning => ({ fields: { totals: { by } } });

export const ABILITIES = [
  clause('FOLLOW+ (CREATED LINES?)?', { fields: { follow: true } }),
  clause('COMPARE', { fields: { hash: true } }),
  clause('DISK* USAGE (DISK | USAGE)*', usage('directory')),
  clause('SORT (DIRS | SUBDIRS | DIR)', (m) => (m.word('SORT') === 'largest' ? usage('directory') : undefined), 0.8),
  clause('DISK', {}, 5),
  clause('PER HOST', usage('host'), 0.9),
  clause('PER (DIR | SUBDIRS)', usage('directory')),
  clause('COUNT', { cue: 'count' }),

  clause('PREVIEW', { action: { kind: 'preview' } }, 1.5),
  clause('(IN | FILLER)? LINES count | NTH count LINES', (m) => ({
    action: { kind: 'preview', line: m.get('count') },
  })),
  clause('DOWNLOAD', { action: { kind: 'download' } }, 1.5),
  clause(
    '(EXPORT | DOWNLOAD | SAVE) (FILLER | CURRENT | RESULTS | SHOW)* AS? FORMAT FILE? | AS FORMAT &(END | STOP)',
    (m) =>
      m.has('EXPORT', 'AS')
        ? { action: { kind: 'export', format: m.word('FORMAT') === 'csv' ? 'csv' : 'ndjson' } }
        : undefined,
    0.5,
  ),
  clause('EXPORT', { action: { kind: 'export', format: 'csv' } }, 1.5),
];
