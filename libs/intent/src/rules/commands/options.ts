import { parseArgs, type ParseArgsConfig } from 'node:util';
import { Refusal } from '../meaning';

export interface Options {
  has(name: string): boolean;
  values(name: string): string[];
  operands: string[];
}

/** Reads GNU-style options. Each of `known` is `name` or `name:x` with its short letter, and ends in `=` if it takes a value. */
export function optionsOf(args: string[], known: string): Options {
  const options: NonNullable<ParseArgsConfig['options']> = {};
  for (const entry of known.trim().split(/\s+/)) {
    const [name = '', short] = entry.replace(/=$/, '').split(':');
    options[name] = { type: entry.endsWith('=') ? 'string' : 'boolean', ...(short && { short }) };
  }
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  for (const { name, rawName, value } of given) {
    if (!Object.hasOwn(options, name)) throw new Refusal('inexpressible', rawName);
    if (options[name]?.type === 'string' && value === undefined) throw new Refusal('incomplete', rawName);
  }
  return {
    has: (name) => given.some((token) => token.name === name),
    values: (name) => given.filter((token) => token.name === name).flatMap(({ value }) => value ?? []),
    operands: positionals,
  };
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new Refusal('unknown', text);
  return Number(text);
}
