/**
 * A line break or a right-to-left override in a name or a line would disguise it. Each is shown as one symbol, so that offsets
 * into the text still hold.
 */
export function visibleText(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, (control) =>
    control < ' ' ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : '\uFFFD',
  );
}
