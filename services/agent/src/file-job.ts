import type { ClaimedJob } from '@fleetfind/bus/agent';
import { FleetfindError, messageOf, type DownloadTask, type FileNotice, type PreviewTask } from '@fleetfind/contracts';
import type { Engine } from '@fleetfind/search';

type ErrorCode = Extract<FileNotice, { type: 'error' }>['code'];

export async function refuseFile({ file }: ClaimedJob, code: ErrorCode, message: string): Promise<void> {
  // If even this cannot be sent, the gateway is gone or gives up by itself.
  await file.send({ type: 'error', code, message }).catch(() => undefined);
}

export async function runFileJob(engine: Engine, job: ClaimedJob, task: PreviewTask | DownloadTask): Promise<void> {
  const { file, stopped } = job;
  try {
    if (task.kind === 'preview')
      return await file.send({ type: 'preview', preview: await engine.preview(task, stopped) });
    const opened = (size: number): Promise<void> => file.send({ type: 'opened', size });
    await engine.download(task, { opened, bytes: (bytes) => file.send({ type: 'bytes', bytes }) }, stopped);
    await file.send({ type: 'end' });
  } catch (error) {
    await refuseFile(
      job,
      error instanceof FleetfindError ? (error.code as ErrorCode) : 'host-failed',
      messageOf(error),
    );
  }
}
