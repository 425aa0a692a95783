import { FleetfindError, HEARTBEAT_MS, type DownloadTask, type PreviewTask } from '@fleetfind/contracts';
import { randomUUID } from 'node:crypto';
import { decodeFileFrame, FILE_WINDOW, type FilePart } from '../file-frame';
import { HostKeys } from '../host-keys';
import type { PubSub } from '../pub-sub';
import { Wakeup } from '../wakeup';
import type { HostJobs } from './host-jobs';

/** Under the minute after which nginx would give up, and count this gateway as dead. */
const SILENCE_MS = 45_000;

/** Runs a file job and yields what the host sends, acknowledging each part once it has been taken. */
export async function* receiveFile(
  { jobs, pubSub }: { jobs: HostJobs; pubSub: PubSub },
  hostId: string,
  task: DownloadTask | PreviewTask,
  signal: AbortSignal,
): AsyncGenerator<FilePart, void> {
  // Redis drops a subscriber that is 32 MB behind, which a few downloads together would bring about.
  const own = task.kind === 'download' ? pubSub.duplicate() : undefined;
  try {
    yield* receiveParts(jobs, own ?? pubSub, hostId, task, signal);
  } finally {
    own?.close();
  }
}

async function* receiveParts(
  jobs: HostJobs,
  pubSub: PubSub,
  hostId: string,
  task: DownloadTask | PreviewTask,
  signal: AbortSignal,
): AsyncGenerator<FilePart, void> {
  const job = `file-${randomUUID()}`;
  const frames: Buffer[] = [];
  const arrival = new Wakeup();
  let taken = 0;
  const acknowledge = (): void => jobs.control(hostId, { type: 'ack', job, seq: taken });
  const unsubscribe = await pubSub.subscribeToBytes(new HostKeys(hostId).fileChannel(job), (frame) => {
    // Twice the window allows for resent frames. Beyond it, the gap fails the transfer.
    if (frames.length < 2 * FILE_WINDOW) frames.push(frame);
    arrival.wake();
  });
  const keepAlive = setInterval(acknowledge, HEARTBEAT_MS);
  try {
    await jobs.dispatch(hostId, job, task, SILENCE_MS);
    for (;;) {
      const { seq, part } = decode(await nextFrame(frames, arrival, signal));
      if (seq <= taken) continue;
      if (seq !== taken + 1)
        throw new FleetfindError(502, 'host-failed', 'A part of the file was lost on the way. Try again.');
      if (part.type === 'end') return;
      yield part;
      taken = seq;
      acknowledge();
    }
  } finally {
    clearInterval(keepAlive);
    unsubscribe();
    jobs.withdraw(hostId, job);
  }
}

async function nextFrame(frames: Buffer[], arrival: Wakeup, signal: AbortSignal): Promise<Buffer> {
  for (const deadline = performance.now() + SILENCE_MS; performance.now() < deadline;) {
    signal.throwIfAborted();
    const frame = frames.shift();
    if (frame) return frame;
    await arrival.wait(deadline - performance.now(), signal);
  }
  const message = `The host sent nothing for ${SILENCE_MS / 1_000} s. It may be busy or frozen; try again.`;
  throw new FleetfindError(504, 'host-timeout', message);
}

function decode(frame: Buffer): ReturnType<typeof decodeFileFrame> {
  try {
    return decodeFileFrame(frame);
  } catch (cause) {
    throw new FleetfindError(502, 'host-failed', 'The agent sent a malformed reply. Check its version.', { cause });
  }
}
