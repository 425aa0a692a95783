import { ENTRY_TYPES } from '../names/segment';
import { baseName, isWithin, joinPath, namesIn, parentOf, type BytePath } from '../paths/byte-path';
import { typeOfMode } from '../sys/directory-cursor';
import type { JobContext, JobOf, Resolution } from './jobs';

const MOST_LINKS = 40;

/** As realpath, but it stops short of mounts that could hang or automount, and says how far it came. */
export function resolvePath(
  { cursor, mounts, proceed }: JobContext,
  path: BytePath,
  { realRoots, remoteMount }: JobOf<'resolve'>,
): Resolution {
  const rest = namesIn(path).reverse();
  let resolved: Resolution = { realPath: '/', type: ENTRY_TYPES.directory };
  for (let links = 0, name = rest.pop(); name !== undefined; name = rest.pop()) {
    const directory = resolved.realPath;
    const next = name === '..' ? parentOf(directory) : joinPath(directory, name);
    const stop = (why: Partial<Resolution>): Resolution => ({ realPath: rest.reduceRight(joinPath, next), ...why });
    if (!proceed()) return stop({ error: 'ECANCELED' });
    if (resolved.type !== ENTRY_TYPES.directory) return stop({ error: 'ENOTDIR' });
    const leadsToRoot = realRoots.some((root) => root !== next && isWithin(root, next));
    if (next === '/' || (leadsToRoot && (rest.length > 0 || !realRoots.some((root) => isWithin(next, root))))) {
      resolved = { realPath: next, type: ENTRY_TYPES.directory };
      continue;
    }
    const { kind, path: mountPath } = mounts.mountOf(next);
    if (kind === 'virtual' || (kind === 'remote' && mountPath !== remoteMount)) return stop({ mountPath });
    const last = baseName(next);
    const error = cursor.enter(parentOf(next), 'stat') ?? cursor.stat(last);
    if (error) return stop({ error });
    const type = typeOfMode(cursor.status.mode);
    if (type !== ENTRY_TYPES.symlink) {
      resolved = { realPath: next, type, inode: cursor.inode() };
      continue;
    }
    const target = cursor.readLink(last);
    if (target === undefined || ++links > MOST_LINKS) return stop({ error: 'ELOOP' });
    const from = target.startsWith('/') ? target : `${directory}/${target}`;
    rest.push(...namesIn(from).reverse());
    resolved = { realPath: '/', type: ENTRY_TYPES.directory };
  }
  return resolved;
}
