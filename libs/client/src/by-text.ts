/** Orders by UTF-16 code units, the same in every language. */
export const byText = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);
