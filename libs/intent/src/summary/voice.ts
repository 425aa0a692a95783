import { translateMessage, type Language, type SummaryContext } from '@fleetfind/contracts';
import { chinese } from './chinese';
import { english } from './english';
import { formatInstant, splitAge } from './figures';
import { printable } from './printable';
import type { Wording } from './wording';

const REASON_LENGTH = 240;
const INSTANT = /(?<= )\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const WORDINGS: Record<Language, Wording> = { en: english, zh: chinese };

export function turnNote(note: keyof Wording['notes'], language: Language): string {
  return WORDINGS[language].notes[note];
}

/** The reader's language and time zone. */
export class Voice {
  readonly words: Wording;

  constructor(private readonly context: SummaryContext) {
    this.words = WORDINGS[context.language];
  }

  /** The first `max` items, and how many more there are. */
  list<Item>(items: readonly Item[], max: number, describe: (item: Item) => string): string {
    return this.words.list(items.slice(0, max).map(describe), Math.max(0, items.length - max));
  }

  names(names: readonly string[], max: number): string {
    return this.list(names, max, (name) => printable(name));
  }

  quote(text: string): string {
    return this.words.quote(printable(text));
  }

  time(time: string): string {
    const age = splitAge(time);
    return age ? this.words.ago(this.words.age(...age)) : formatInstant(time, this.context.timeZone);
  }

  /** What a host or an error says. */
  reason(text: string): string {
    const local = text.replace(INSTANT, (time) => (Number.isNaN(Date.parse(time)) ? time : this.time(time)));
    return printable(translateMessage(local, this.context.language), REASON_LENGTH);
  }

  line(...sentences: (string | false | undefined)[]): string {
    return sentences.filter(Boolean).join(this.words.space);
  }
}
