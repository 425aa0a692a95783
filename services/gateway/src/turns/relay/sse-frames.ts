import { eventsOf, type LogEntry } from '@fleetfind/bus/gateway';
import { formatCursor } from '../turn-id';

/** No blank line follows, so that no client sees an empty message. */
export const KEEP_ALIVE_LINE = ': keep-alive\n';

/** Readers that are level with each other are given the same entry, and so share its bytes. */
const rendered = new WeakMap<LogEntry, Buffer>();

const SCRATCH = Buffer.allocUnsafeSlow(1024 * 1024);
const MAX_BYTES_PER_UNIT = 3;

/** Each frame is encoded by itself: joined first, one Chinese name would slow the encoding of all of them. */
function render(turnId: string, { first, writer, items }: LogEntry, after: number): Buffer {
  const full: Buffer[] = [];
  let used = 0;
  let number = first - 1;
  for (const item of items) {
    for (const event of eventsOf(item)) {
      if (++number <= after) continue;
      const frame = `data: ${JSON.stringify(event)}\nid: ${formatCursor(turnId, number, writer)}\n\n`;
      if (used + frame.length * MAX_BYTES_PER_UNIT <= SCRATCH.length) used += SCRATCH.write(frame, used);
      else {
        full.push(Buffer.from(SCRATCH.subarray(0, used)), Buffer.from(frame));
        used = 0;
      }
    }
  }
  return Buffer.concat([...full, SCRATCH.subarray(0, used)]);
}

/** The frames of an entry's events after number `after`. */
export function framesOf(turnId: string, entry: LogEntry, after: number): Buffer {
  if (after >= entry.first) return render(turnId, entry, after);
  const frames = rendered.get(entry) ?? render(turnId, entry, after);
  rendered.set(entry, frames);
  return frames;
}
