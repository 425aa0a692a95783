/**
 * Words by class. A key is `CLASS` or `CLASS:value`, and without a value each word stands for itself.
 * The words are separated by commas, and one word may be in several classes.
 */
export type WordList = Record<string, string | string[]>;
