import type { Meaning } from '../meaning';
import type { Sentence } from '../production';
import type { Unquoted } from './unquoted';

/** One sign that words taken as data are rather wording that the vocabulary lacks. `others` are the other clauses. */
export type Doubt = (value: Unquoted, sentence: Sentence, others: Meaning[]) => boolean;

/** The endings of adjectives, participles and adverbs. */
export const MODIFIER = /^[a-z]{3,}(?:ed|ing|ly|ble|ous|ful|less|ive|ish)$/i;

export const wordAt = ({ atoms }: Sentence, at: number): string => atoms[at]?.text.toLowerCase() ?? '';
