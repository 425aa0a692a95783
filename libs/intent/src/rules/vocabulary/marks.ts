import type { WordList } from './word-list';

export const MARKS: WordList = {
  GLUE: [':', '='],
  COMMA: [',', '、'],
  STOP: ['.', '。', '?', '!', ';', '…', '—', '--', '->', '=>', '→', '|'],
  OPEN: ['(', '【', '['],
  CLOSE: [')', '】', ']'],
  SLASH: ['/'],
  DASH: ['..', '-', '~', '–'],
  TIMES: ['*', '×'],
  PLUS: ['+'],
  AND: ['&', '&&', '+'],
  ARROW: ['->', '=>', '→'],
  ABOVE: ['>', '>=', '≥'],
  BELOW: ['<', '<=', '≤'],
  NOT: ['!='],
  DOT: ['.', './', '( . )'],
  ON: ['@'],
  COLON: [':'],
  TILDE: ['~', 'tilde'],
};
