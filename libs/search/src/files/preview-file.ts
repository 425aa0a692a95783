import type { Preview, PreviewTask } from '@fleetfind/contracts';
import type { AccessPolicy } from '../access/access-policy';
import { LONGEST_KEY_BYTES, mayHoldKey } from '../access/private-keys';
import { Refusal } from '../access/refusal';
import { countNewlines, NEWLINE } from '../content/reading/line-blocks';
import { showLine } from '../content/reading/shown-text';
import { stepBack } from '../content/reading/step-back';
import type { LinePlace, TextFile } from '../content/reading/text-file';
import { withRequestedFile } from './with-requested-file';

const LONGEST_LINE = 4_000;
const MOST_PAGE_BYTES = 900_000;

type Line = Preview['lines'][number];

const sizeOf = (line: Line): number => Buffer.byteLength(JSON.stringify(line)) + 1;

/** Keeps a page within its size by giving up the lines furthest from the one asked for. */
class Page {
  readonly lines: Line[] = [];
  private bytes = 0;

  constructor(private readonly centre: number) {}

  /** False if the line was not taken, and no later one will be. */
  add(line: Line): boolean {
    const size = sizeOf(line);
    while (this.bytes + size > MOST_PAGE_BYTES) {
      if (line.line - this.centre >= this.centre - this.lines[0]!.line) return false;
      this.bytes -= sizeOf(this.lines.shift()!);
    }
    this.bytes += size;
    this.lines.push(line);
    return true;
  }
}

/** An offset is only a hint: the file may have been rotated since. */
async function startOf(text: TextFile, { line, offset, before }: PreviewTask): Promise<LinePlace> {
  const top = { line: 1, offset: text.start };
  if (!text.traits.isSeekable || offset === undefined || offset <= text.start || line === 1) return top;
  if ((await text.file.read(offset - 1, 1))[0] !== NEWLINE) return top;
  const wanted = Math.min(before, line - 1);
  const place = wanted
    ? await stepBack(text, { line, offset }, text.start, (lines) => lines >= wanted)
    : { line, offset };
  if ((place.offset === text.start) !== (place.line === 1) || place.line !== line - wanted) return top;
  // The lines of a key are known only by the header above them.
  const above = Math.min(place.offset, LONGEST_KEY_BYTES);
  return mayHoldKey(await text.file.read(place.offset - above, above)) ? top : place;
}

/** Whether the file ends with the page. */
async function fill(page: Page, text: TextFile, task: PreviewTask): Promise<boolean> {
  const [first, last] = [task.line - task.before, task.line + task.after];
  const start = await startOf(text, task);
  let { line } = start;
  for await (const { bytes, offset, piece } of text.blocks(start.offset)) {
    if (piece === 'middle' || piece === 'last') continue;
    const passed = line < first && !piece ? countNewlines(bytes.toString('latin1'), 0, bytes.length) : Infinity;
    if (line + passed < first) {
      line += passed;
      continue;
    }
    for (let at = 0; at < bytes.length; line++) {
      const end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
      if (line > last) return false;
      if (line >= first) {
        const shown = showLine(bytes.subarray(at, end), text.traits, LONGEST_LINE);
        const entry: Line = { line, text: shown.text };
        if (text.traits.isSeekable) entry.offset = offset + at;
        if (shown.cut) entry.cut = true;
        if (!page.add(entry)) return false;
      }
      at = end;
    }
  }
  return true;
}

/** The lines around one, read as a search reads them. */
export function previewFile(policy: AccessPolicy, task: PreviewTask, signal: AbortSignal): Promise<Preview> {
  return withRequestedFile(policy, task, signal, async (text) => {
    const page = new Page(task.line);
    const atEnd = await fill(page, text, task).catch((error: unknown) => {
      // The lines before the damage are shown; asking for the next page tells of it.
      const hasLine = (page.lines.at(-1)?.line ?? 0) >= task.line;
      if (error instanceof Refusal && error.reason === 'corrupt' && hasLine) return false;
      throw error;
    });
    return { size: text.file.stats.size, binary: text.traits.isBinary, lines: page.lines, atEnd };
  });
}
