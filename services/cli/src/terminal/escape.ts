/** Control characters but the tab, and the marks that reorder or break a line. */
const UNSAFE = /[^\t -~\u00a0-\u2027\u202f-\u2065\u206a-\uffff]/g;

const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, '0');

/** Text that a terminal shows, on one line, and does not obey. */
export function escapeLine(text: string): string {
  return text.replace(UNSAFE, (character) => {
    if (character === '\n') return '\\n';
    return character > '\xff' ? `\\u${hex(character, 4)}` : `\\x${hex(character, 2)}`;
  });
}

export function escapeLines(text: string): string {
  return text.split('\n').map(escapeLine).join('\n');
}

/** The same JSON value, also without the controls that JSON lets through. */
export function escapeJson(json: string): string {
  return json.replace(UNSAFE, (character) => (character === '\n' ? character : `\\u${hex(character, 4)}`));
}
