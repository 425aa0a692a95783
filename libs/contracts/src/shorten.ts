/** Cuts text that is over `length` UTF-16 units, never within a character, and marks the cut. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, '')}…` : text;
}
