import { escapeBytes, isAscii } from '../../paths/byte-path';
import { toGb18030 } from '../reading/encodings';
import { NeedleSamples } from './needle-samples';

/** Letters that fold to another than their upper or lower case. */
const THIRD_FORMS: Record<string, string> = { σ: 'ς', μ: 'µ' };

function formsOf(character: string, caseSensitive: boolean): string[] {
  if (caseSensitive) return [character];
  const lower = character.toUpperCase().toLowerCase();
  const forms = [character, character.toLowerCase(), character.toUpperCase(), lower, THIRD_FORMS[lower] ?? lower];
  return [...new Set(forms)].filter((form) => form.length === character.length && isAscii(form) === isAscii(character));
}

function bytePattern(literal: string, caseSensitive: boolean, encode: (text: string) => Buffer): string {
  return Array.from(literal, (character) => {
    const forms = formsOf(character, caseSensitive).map((form) => escapeBytes(encode(form)));
    if (forms.length === 1) return forms[0];
    return isAscii(character) ? `[${forms.join('')}]` : `(?:${forms.join('|')})`;
  }).join('');
}

export function characterInBytes(character: string): string {
  return `(?:${new Needles([character], false).source})`;
}

/** Literal texts, one of which every matching line holds. They are found without decoding, in both encodings at once. */
export class Needles {
  /** A regular expression over bytes, which JavaScript and ripgrep read alike. */
  readonly source: string;
  /** For text with one character a byte. */
  private readonly inBytes: RegExp;
  private readonly samples: NeedleSamples | undefined;
  /** For decoded text. */
  readonly inText: RegExp;
  readonly areAscii: boolean;
  /** A single GB18030 character is met by chance in UTF-8 text, such as 茅 in "café". Two are not. */
  readonly areDistinctive: boolean;

  constructor(literals: string[], caseSensitive: boolean) {
    const encoders = (literal: string): ((text: string) => Buffer)[] => [
      (text) => Buffer.from(text),
      ...(isAscii(literal) ? [] : [toGb18030]),
    ];
    this.source = literals
      .flatMap((literal) => encoders(literal).map((encode) => bytePattern(literal, caseSensitive, encode)))
      .join('|');
    this.inBytes = new RegExp(this.source, 'g');
    const isSteady = (each: string): boolean => isAscii(each) || formsOf(each, caseSensitive).length === 1;
    if (literals.every((literal) => Array.from(literal).every(isSteady)))
      this.samples = NeedleSamples.of(
        literals.flatMap((literal) => encoders(literal).map((encode) => encode(literal))),
      );
    const escaped = literals.map((literal) => literal.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'));
    this.inText = new RegExp(escaped.join('|'), caseSensitive ? 'gu' : 'giu');
    this.areAscii = literals.every(isAscii);
    this.areDistinctive = literals.every(
      (literal) => Array.from(literal).filter((each) => !isAscii(each)).length !== 1,
    );
  }

  /** The index of one in the next line that has any, or -1. `text` is `bytes` with one character a byte. */
  findInBytes(bytes: Buffer, text: string, from: number): number {
    const { samples } = this;
    if (!samples) return this.find(text, from);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let at = samples.next(view, from); at >= 0; at = samples.next(view, at + samples.stride)) {
      const start = Math.max(from, at - samples.reach);
      const found = this.find(text.slice(start, at + samples.reach), 0);
      if (found >= 0) return start + found;
    }
    return -1;
  }

  occurIn(text: string): boolean {
    return text.search(this.inText) >= 0;
  }

  private find(text: string, from: number): number {
    this.inBytes.lastIndex = from;
    return this.inBytes.exec(text)?.index ?? -1;
  }
}
