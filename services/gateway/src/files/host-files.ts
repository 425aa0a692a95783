import { HostJobs, PubSub, receiveFile, type FilePart } from '@fleetfind/bus/gateway';
import {
  FleetfindError,
  type DownloadTask,
  type FileNotice,
  type FileRequest,
  type Preview,
  type PreviewRequest,
  type PreviewTask,
} from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { AuditTrail } from '../audit/audit-trail';
import { scopeOf, type Principal } from '../auth/principal';
import { whyUnavailable } from '../fleet/availability';
import { Fleet } from '../fleet/fleet';

const STATUS: Record<Extract<FileNotice, { type: 'error' }>['code'], number> = {
  'outside-roots': 403,
  secret: 403,
  forbidden: 403,
  unreadable: 403,
  missing: 404,
  'not-a-file': 400,
  'bad-query': 400,
  corrupt: 422,
  'host-busy': 429,
  'host-failed': 502,
};

const outOfOrder = (): FleetfindError =>
  new FleetfindError(502, 'host-failed', 'The agent did not send the whole file. Try again.');

export interface Download {
  size: number;
  /** Rejects unless exactly `size` bytes came. */
  chunks: AsyncIterable<Buffer>;
}

/** Reads one file of one host, under the caller's rights. */
@Injectable()
export class HostFiles {
  constructor(
    private readonly fleet: Fleet,
    private readonly jobs: HostJobs,
    private readonly pubSub: PubSub,
    private readonly audit: AuditTrail,
  ) {}

  async preview(caller: Principal, { host, ...window }: PreviewRequest, signal: AbortSignal): Promise<Preview> {
    for await (const part of this.ask(caller, host, { kind: 'preview', scope: scopeOf(caller), ...window }, signal)) {
      if (part.type === 'preview') return part.preview;
    }
    throw outOfOrder();
  }

  /** Calls `consume` once the host has opened the file. */
  async download(
    caller: Principal,
    { host, ...file }: FileRequest,
    signal: AbortSignal,
    consume: (download: Download) => Promise<void>,
  ): Promise<void> {
    const parts = this.ask(caller, host, { kind: 'download', scope: scopeOf(caller), ...file }, signal);
    try {
      const { value: first } = await parts.next();
      if (first?.type !== 'opened') throw outOfOrder();
      await consume({ size: first.size, chunks: exactly(first.size, parts) });
    } finally {
      await parts.return();
    }
  }

  private async *ask(
    caller: Principal,
    name: string,
    task: PreviewTask | DownloadTask,
    signal: AbortSignal,
  ): AsyncGenerator<FilePart, void> {
    if (!task.scope.contents)
      throw new FleetfindError(403, 'forbidden', 'A viewer cannot read files. Ask an admin for the searcher role.');
    const host = await this.fleet.record(caller, name);
    const [workers = []] = await this.fleet.presence([host]);
    const unavailable = whyUnavailable(host, workers, [task.kind]);
    if (unavailable) throw new FleetfindError(503, `host-${unavailable.state}`, `${host.name}: ${unavailable.reason}`);
    await this.audit.record(caller.name, `file.${task.kind}`, {
      host: host.name,
      path: task.path,
      pathBytes: task.pathBytes,
    });
    for await (const part of receiveFile({ jobs: this.jobs, pubSub: this.pubSub }, host.id, task, signal)) {
      if (part.type === 'error') throw new FleetfindError(STATUS[part.code], part.code, part.message);
      yield part;
    }
  }
}

/** The last chunk waits for the host's word that all went well, so a failed download never looks whole. */
async function* exactly(size: number, parts: AsyncIterable<FilePart>): AsyncGenerator<Buffer, void> {
  let received = 0;
  let last: Buffer | undefined;
  for await (const part of parts) {
    if (part.type !== 'bytes' || last) throw outOfOrder();
    received += part.bytes.length;
    if (received < size) yield part.bytes;
    else last = part.bytes;
  }
  if (received !== size) throw outOfOrder();
  if (last) yield last;
}
