import { KeyLines, mayHoldKey } from '../../access/private-keys';
import type { Block } from './line-blocks';

/** Overwrites the lines of private keys with asterisks, in blocks that are given in order. */
export class KeyMask {
  private readonly keyLines = new KeyLines();
  /** Pieces of a line overlap, so the next may repeat a key's end without its header. */
  private hidesRestOfLine = false;

  constructor(private readonly isReleased: () => boolean) {}

  apply(block: Block): Block {
    const { keyLines } = this;
    const { piece } = block;
    if (!keyLines.isOpen && !this.hidesRestOfLine && !mayHoldKey(block.bytes)) return block;
    if (this.isReleased()) return block;
    const text = block.bytes.toString('latin1');
    const bytes = Buffer.from(block.bytes);
    const withheld = new Set<number>();
    for (let start = 0, end; start < text.length; start = end) {
      end = text.indexOf('\n', start) + 1 || text.length;
      const isBeforeNul = (block.bytes[end] ?? block.next) === 0;
      if (!keyLines.includes(text.slice(start, end), isBeforeNul) && !this.hidesRestOfLine) continue;
      withheld.add(start);
      bytes.fill('*', start, end - Number(text[end - 1] === '\n'));
    }
    this.hidesRestOfLine = withheld.size > 0 && (piece === 'first' || piece === 'middle');
    return { ...block, ...(withheld.size > 0 && { bytes, withheld }), endsInKey: keyLines.isOpen };
  }
}
