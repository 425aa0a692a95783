/** Pieces of notation that several parts of the grammar use. */
export const JOIN = '(COMMA | SLASH | COMMA? (AND | OR))';
export const RANGE = '(AND | TO | DASH)';
export const ITS_NAME = '(FILE POSSESSIVE?)? NAME';
export const LABELLED = '(TEXT | PATTERN)?';
/** Turns the next condition round, as in "except those over 1G". */
export const ALL_BUT = '(EXCEPT (FILE WITH?)? | NOT FILE WITH?)';
