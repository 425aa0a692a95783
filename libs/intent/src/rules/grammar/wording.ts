import { clause } from '../production';

/** The words around the conditions. */
export const WORDING = [
  clause('FIND', { cue: 'find' }, 0.4),
  clause('SEARCH', { cue: 'search' }, 0.4),
  clause('SHOW', { cue: 'find' }, 0.4),
  clause('&START NAME &(THE (count | SORT))', { cue: 'find' }, -1),
  clause('ONLY', { cue: 'only' }, 0.5),
  clause('REFINE', { cue: 'refine' }, 0.45),
  clause('&START FILLER* (TIME | PATH | HOST | DIR | SIZE)? SWITCH_TO !(mode &END)', { cue: 'refine' }, 0.45),
  clause('&START AGAIN &(END | STOP)', { cue: 'refine' }, 0.1),
  clause('ANY_TIME', { cue: 'any-time' }),
  clause('ALSO', { cue: 'also' }, 0.25),
  clause('MORE', { cue: 'more' }),
  clause('AND', { cue: 'and' }, 0.3),
  clause('GLUE | FILLER | COMMA | STOP | OPEN | CLOSE | DASH', {}, 0.3),
  // These say nothing, unless they say what sort of file.
  clause('IDLE !(FILE | DIR | DIRS | LOGS | KIND)', {}, 0.3),
  clause('&START GREETING &(STOP | COMMA)', {}, 0.3),
  clause('IN | ON | FOR | WITH | INSIDE | UPON | RESULTS | CURRENT SEARCH?', {}, 0.6),

  clause('&START SO | COMMA AND_SO_ON | &AND AND_SO_ON', {}, 0.3),
  // A consequence that the request draws from its own conditions adds none.
  clause('SO_THAT (MATCH | FIND | SHOW) (FILE | LIKE | bareName | COMMA | AND | AND_SO_ON)+ &(END | STOP)', {}),

  clause('QUESTION_TAG &(END | STOP | COMMA)', {}),
];
