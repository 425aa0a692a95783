import { holdsKey, keyAfter, mayHoldKey } from '../../access/secret-contents';
import type { Block } from './line-blocks';

/** A header with no end hides no more than this, since anyone who can write to a log can put one there. */
export const LONGEST_KEY_BYTES = 128 * 1024;

/** Overwrites the lines of private keys with asterisks, in blocks that are given in order. */
export class KeyMask {
  /** How much further the key that is being passed can reach. */
  private keyBytesLeft = 0;
  /** Pieces of a line overlap, so the next may repeat a key's end without its header. */
  private hidesRestOfLine = false;

  constructor(private readonly isReleased: () => boolean) {}

  apply(block: Block): Block {
    const { piece } = block;
    if (this.keyBytesLeft <= 0 && !this.hidesRestOfLine && !mayHoldKey(block.bytes)) return block;
    if (this.isReleased()) return block;
    const text = block.bytes.toString('latin1');
    const bytes = Buffer.from(block.bytes);
    const withheld = new Set<number>();
    for (let start = 0, end; start < text.length; start = end) {
      end = text.indexOf('\n', start) + 1 || text.length;
      if (!this.hides(text.slice(start, end), (block.bytes[end] ?? block.next) === 0) && !this.hidesRestOfLine)
        continue;
      withheld.add(start);
      bytes.fill('*', start, end - Number(text[end - 1] === '\n'));
    }
    this.hidesRestOfLine = withheld.size > 0 && (piece === 'first' || piece === 'middle');
    return withheld.size ? { ...block, bytes, withheld, endsInKey: this.keyBytesLeft > 0 } : block;
  }

  private hides(line: string, isBeforeNul: boolean): boolean {
    const isInKey = this.keyBytesLeft > 0;
    // A program that reads keys holds their header as a string, which a NUL ends.
    if (!isInKey && !holdsKey(isBeforeNul ? `${line}\0` : line)) return false;
    const key = keyAfter(line, isInKey);
    if (key === 'starts') this.keyBytesLeft = LONGEST_KEY_BYTES;
    else this.keyBytesLeft = key ? this.keyBytesLeft - line.length : 0;
    return true;
  }
}
