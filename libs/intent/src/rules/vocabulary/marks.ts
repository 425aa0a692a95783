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
  AND: ['&', '+'],
  ABOVE: ['>', '>=', '≥'],
  BELOW: ['<', '<=', '≤'],
  NOT: ['!='],
  DOT: ['.', './', '( . )'],
  COLON: [':'],
  TILDE: ['~', 'tilde'],
};
