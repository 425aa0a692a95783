import type { LineScan } from './line-scan';
import { FIRST_CHUNK_BYTES } from './reading/file-chunks';
import { stepBack } from './reading/step-back';
import type { LinePlace } from './reading/text-file';

/** The only lines of a file that can match. With `hasMore`, any line after the last of them can too. */
export interface Located {
  places: LinePlace[];
  hasMore: boolean;
}

/** Where reading must start for a line to get its context and its entry's time. */
async function startFor(scan: LineScan, place: LinePlace, floor: number): Promise<LinePlace> {
  const { context = 0 } = scan.options;
  let hasTime = !scan.tracksEntries;
  if (!hasTime) {
    const bytes = await scan.text.file.read(place.offset, FIRST_CHUNK_BYTES);
    hasTime = scan.timeOf(bytes.subarray(0, bytes.indexOf('\n') + 1 || undefined)) !== undefined;
  }
  if (hasTime && context === 0) return place;
  return stepBack(
    scan.text,
    place,
    floor,
    (lines, line) => (hasTime ||= scan.timeOf(line) !== undefined) && lines >= context,
  );
}

async function scanAround(scan: LineScan, { places, hasMore }: Located): Promise<void> {
  let scannedTo = scan.text.start;
  for (const place of places) {
    const readsToEnd = hasMore && place === places.at(-1);
    if (place.offset < scannedTo && place.offset > 0 && !readsToEnd) continue;
    const from = place.offset > scannedTo ? await startFor(scan, place, scannedTo) : undefined;
    if (from && from.offset > scannedTo) scan.jumpTo(from.line);
    for await (const block of scan.text.blocks(from?.offset ?? scannedTo)) {
      await scan.feed(block);
      if (scan.isDone) return;
      scannedTo = block.end;
      if (scannedTo > place.offset && !scan.isMidway && !readsToEnd) break;
    }
  }
}

/** Feeds a scan what it needs of its file. Matches before any damage are delivered before it is thrown. */
export async function scanFile(scan: LineScan, located: Located | undefined): Promise<void> {
  try {
    if (located) return await scanAround(scan, located);
    for await (const block of scan.text.blocks()) {
      await scan.feed(block);
      if (scan.isDone) return;
    }
  } finally {
    await scan.finish();
  }
}
