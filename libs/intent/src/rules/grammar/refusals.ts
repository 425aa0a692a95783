import { clause } from '../production';

/** What no search can do. Most cost much, so that a word counts as such only when it has no other use. */
export const REFUSALS = [
  clause('NOT FILLER? CHANGE (FILLER | FILE)?', {}),
  clause('CHANGE', { fault: 'change' }, 8),
  // These are nouns too ("zip files"), and verbs only at the start and before their object.
  clause(
    '&START (FILLER | AND)* (ORDER !PAST &(path | OBJECT) | !EMPTY ORDER !PAST &(&literal fileName)) | AND FILLER? ORDER !PAST &OBJECT',
    { fault: 'change' },
    -4,
  ),
  clause('ALTER (PERM | rights | mode | USER)', { fault: 'change' }, 0),
  clause('QUESTION FILLER* &(FIND | SEARCH | SHOW | GREP)', {}),
  clause('QUESTION', { fault: 'unknown' }, 8),
  // One such word may have a harmless use, as in "access log"; a phrase has not.
  clause('BEYOND', { fault: 'inexpressible' }, 8),
  clause('BEYOND', (m) => (m.text.includes(' ') ? { fault: 'inexpressible' } : undefined), 0.2),

  clause('OR', { fault: 'either' }, 20),
];
