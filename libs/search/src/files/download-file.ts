import type { DownloadTask } from '@fleetfind/contracts';
import type { AccessPolicy } from '../access/access-policy';
import { Refusal } from '../access/refusal';
import { rawBytes } from '../content/reading/file-chunks';
import { rethrowSecret, type TextFile } from '../content/reading/text-file';
import type { DownloadSink } from '../engine-api';
import { withRequestedFile } from './with-requested-file';

const DOWNLOAD_CHUNK_BYTES = 512 * 1024;
/** Far more than a decompressor takes in before it gives out. A smaller file is checked whole before it is begun. */
const CHECKED_AHEAD_BYTES = 16 * 1024 * 1024;

/** Reads a file's text ahead of its download, since checking a huge one first would outlast the caller's patience. */
class KeyCheck {
  private readonly blocks: ReturnType<TextFile['blocks']>;

  constructor(private readonly text: TextFile) {
    this.blocks = text.blocks();
  }

  /** Rejects unless the stored bytes up to this offset are free of private keys. */
  async clear(offset: number): Promise<void> {
    do {
      const next = await this.blocks.next().catch(rethrowSecret);
      if (!next || next.done) return;
      if (next.value.withheld) throw new Refusal('secret');
    } while (this.text.file.readTo < offset + CHECKED_AHEAD_BYTES);
  }

  async close(): Promise<void> {
    await this.blocks.return(undefined);
  }
}

/** Sends the bytes that the file has when it is opened, as they are stored. */
export function downloadFile(
  policy: AccessPolicy,
  task: DownloadTask,
  sink: DownloadSink,
  signal: AbortSignal,
): Promise<void> {
  return withRequestedFile(policy, task, signal, async (text) => {
    const { size } = text.file.stats;
    const check = new KeyCheck(text);
    let sent = 0;
    try {
      await check.clear(0);
      await sink.opened(size);
      for await (const bytes of rawBytes(text.file, DOWNLOAD_CHUNK_BYTES)) {
        await check.clear((sent += bytes.length));
        await sink.bytes(bytes);
      }
    } finally {
      await check.close();
    }
    if (sent < size) throw new Refusal('unreadable', 'The file was cut short during the download. Download it again.');
  });
}
