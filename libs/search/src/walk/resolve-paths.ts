import { isWithin, rebase, type BytePath } from '../paths/byte-path';
import type { Mount } from '../sys/mount-table';
import type { Resolution } from '../workers/jobs';
import { StalledMount } from '../workers/worker-pool';
import type { WalkContext } from './walk-context';

const PATHS_PER_JOB = 500;
const MOST_MOUNTS_ON_THE_WAY = 8;

async function resolveOn(context: WalkContext, paths: BytePath[], mount?: Mount): Promise<Resolution[]> {
  const realRoots = context.policy.roots.map(({ realPath }) => realPath);
  const resolutions: Resolution[] = [];
  for (let at = 0; at < paths.length; at += PATHS_PER_JOB) {
    const job = { paths: paths.slice(at, at + PATHS_PER_JOB), realRoots, remoteMount: mount?.path };
    resolutions.push(...(await context.pool.run('resolve', job, context.owner, mount)));
    context.owner.signal.throwIfAborted();
  }
  return resolutions;
}

/** Resolves links. An answer keeps its `mountPath` if it leads onto a mount that may not be entered, or is hung. */
export async function resolvePaths(context: WalkContext, paths: BytePath[]): Promise<Resolution[]> {
  const { policy, cache } = context;
  // The policy has just resolved the roots, and the way to one may lead through an automounter.
  const shortened = paths.map((path) => {
    const root = policy.roots.find((candidate) => isWithin(path, candidate.path));
    return root ? rebase(path, root.path, root.realPath) : path;
  });
  const resolutions = await resolveOn(context, shortened);
  const remotes = new Set(policy.roots.map(({ realPath }) => cache.mounts.mountOf(realPath)));
  for (let round = 0; round < MOST_MOUNTS_ON_THE_WAY; round++) {
    const goOn = async (mount: Mount): Promise<void> => {
      const waiting = resolutions.filter(({ mountPath }) => mount.kind === 'remote' && mountPath === mount.path);
      if (waiting.length === 0) return;
      try {
        const further = await resolveOn(
          context,
          waiting.map(({ realPath }) => realPath),
          mount,
        );
        waiting.forEach((resolution, index) => Object.assign(resolution, { mountPath: undefined }, further[index]));
      } catch (error) {
        if (!(error instanceof StalledMount)) throw error;
        remotes.delete(mount);
      }
    };
    if (resolutions.some(({ mountPath }) => mountPath)) await Promise.all([...remotes].map(goOn));
  }
  return resolutions;
}
