import { escapeLine } from './escape';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36, match: '1;31' } as const;
export type Colour = keyof typeof CODES;
export type ColourChoice = 'auto' | 'always' | 'never';

/** How text is dressed for one output. */
export interface Look {
  terminal: boolean;
  /** Neither coloured nor escaped: a program reads it. */
  raw: boolean;
  /** Takes text from anywhere. */
  show(text: string, colour?: Colour): string;
}

export function lookOf(stream: { isTTY?: boolean }, choice: ColourChoice = 'auto'): Look {
  const terminal = Boolean(stream.isTTY);
  const wanted = terminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  const coloured = choice === 'auto' ? wanted : choice === 'always';
  const raw = !terminal && !coloured;
  return {
    terminal,
    raw,
    show(text, colour) {
      if (raw) return text;
      return coloured && colour && text ? `\x1b[${CODES[colour]}m${escapeLine(text)}\x1b[0m` : escapeLine(text);
    },
  };
}
