const MAX_REPLY_TOKENS = 8_192;

/** Needs no tokeniser, and errs high for prose and JSON: three ASCII characters, or one other, to a token. */
export function estimateTokens(value: unknown): number {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / 3 + wide);
}

/** The part of the context that is kept free for a reply and its reasoning. */
export function replyTokens(contextTokens: number): number {
  return Math.min(MAX_REPLY_TOKENS, Math.floor(contextTokens / 4));
}

/** The leading items that fit. */
export function takeWithin<Item>(items: readonly Item[], tokens: number): Item[] {
  let left = tokens;
  const over = items.findIndex((item) => (left -= estimateTokens(item) + 1) < 0);
  return items.slice(0, over < 0 ? items.length : over);
}
