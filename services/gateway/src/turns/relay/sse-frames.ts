import { eventsOf, type LogEntry } from '@fleetfind/bus/gateway';
import { formatCursor } from '../turn-id';

/** No blank line follows, so that no client sees an empty message. */
export const KEEP_ALIVE_LINE = ': keep-alive\n';

/** Readers that are level with each other are given the same entry, and so share its bytes. */
const rendered = new WeakMap<LogEntry, Buffer>();

function render(turnId: string, { first, items }: LogEntry, after: number): Buffer {
  let frames = '';
  let number = first;
  for (const event of items.flatMap(eventsOf)) {
    if (number > after) frames += `data: ${JSON.stringify(event)}\nid: ${formatCursor(turnId, number)}\n\n`;
    number++;
  }
  return Buffer.from(frames);
}

/** The frames of an entry's events after number `after`. */
export function framesOf(turnId: string, entry: LogEntry, after: number): Buffer {
  if (after >= entry.first) return render(turnId, entry, after);
  const frames = rendered.get(entry) ?? render(turnId, entry, after);
  rendered.set(entry, frames);
  return frames;
}
