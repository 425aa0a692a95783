import type { DownloadTask } from '@fleetfind/contracts';
import type { AccessPolicy } from '../access/access-policy';
import { Refusal } from '../access/refusal';
import { rawBytes } from '../content/reading/file-chunks';
import type { DownloadSink } from '../engine-api';
import { withRequestedFile } from './with-requested-file';

const DOWNLOAD_CHUNK_BYTES = 512 * 1024;
/** Sent chunks are garbage that V8 hardly notices, as they lie outside its heap. */
const CHUNKS_BETWEEN_COLLECTIONS = 8;

/** Sends the bytes that the file has when it is opened, as they are stored. */
export function downloadFile(
  policy: AccessPolicy,
  task: DownloadTask,
  sink: DownloadSink,
  signal: AbortSignal,
): Promise<void> {
  return withRequestedFile(policy, task, signal, async (text) => {
    await text.checkUnpacked();
    let left = text.file.stats.size;
    await sink.opened(left);
    let chunks = 0;
    for await (const bytes of rawBytes(text.file, DOWNLOAD_CHUNK_BYTES)) {
      left -= bytes.length;
      await sink.bytes(bytes);
      if (++chunks % CHUNKS_BETWEEN_COLLECTIONS === 0) globalThis.gc?.({ type: 'minor' });
    }
    if (left > 0) throw new Refusal('unreadable', 'The file was cut short during the download. Download it again.');
  });
}
