import { readFileSync } from 'node:fs';
import { isWithin, parentOf, type BytePath } from '../paths/byte-path';

/**
 * `watchable`: every change passes through this kernel. `local`: of an unknown type, so inotify is not relied on.
 * `remote`: may hang, and changes unseen. `virtual`: never entered.
 */
export type MountKind = 'watchable' | 'local' | 'remote' | 'virtual';

export interface Mount {
  id: string;
  path: BytePath;
  kind: MountKind;
}

const WATCHABLE = /^(ext[234]|xfs|btrfs|zfs|f2fs|jfs|tmpfs|ramfs|rootfs|overlay|squashfs|erofs|iso9660|vfat|exfat)$/;
const REMOTE =
  /^(nfs4?|cifs|smb3|smbfs|ncpfs|ceph|glusterfs|lustre|gpfs|mmfs|beegfs|orangefs|pvfs2|panfs|wekafs|afs|coda|9p|virtiofs|vboxsf|vmhgfs|ocfs2|gfs2?|fuse|fuse\..*)$/;
const VIRTUAL =
  /^(proc|sysfs|autofs|devpts|devtmpfs|cgroup2?|debugfs|tracefs|securityfs|selinuxfs|configfs|pstore|efivarfs|bpf|mqueue|binfmt_misc|fusectl|rpc_pipefs|nfsd|nsfs|fuse\.lxcfs)$/;

const UNKNOWN: Mount = { id: '', path: '/', kind: 'local' };

function kindOf(type: string): MountKind {
  if (VIRTUAL.test(type)) return 'virtual';
  if (REMOTE.test(type)) return 'remote';
  return WATCHABLE.test(type) ? 'watchable' : 'local';
}

/** Reading this touches no file system, so it cannot hang. */
export function readMountInfo(): string {
  return process.platform === 'linux' ? readFileSync('/proc/self/mountinfo', 'latin1') : '';
}

/** The mounts that paths really lead to: not those that a later mount covers. */
export class MountTable {
  readonly byPath = new Map<BytePath, Mount>();

  constructor(readonly mountInfo: string) {
    const stacked = new Map<string, Mount>();
    const lines = mountInfo
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));
    const ids = new Set(lines.map(([id]) => id));
    for (const fields of lines) {
      const [id = '', parent, device, , escaped = ''] = fields;
      const path = escaped.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
      const kind = kindOf(fields[fields.indexOf('-') + 1] ?? '');
      stacked.set(`${ids.has(parent) && parent !== id ? parent : ''} ${path}`, { id: `${id} ${device}`, path, kind });
    }
    const paths = [...new Set([...stacked.values()].map(({ path }) => path))].sort((a, b) => a.length - b.length);
    const above = (mount: Mount, path: BytePath): Mount | undefined => stacked.get(`${mount.id.split(' ')[0]} ${path}`);
    for (const path of paths) {
      for (let mount = above(this.mountOf(path), path); mount; mount = above(mount, path)) this.byPath.set(path, mount);
    }
  }

  mountOf(path: BytePath): Mount {
    for (let at = path; ; at = parentOf(at)) {
      const mount = this.byPath.get(at);
      if (mount || at === '/') return mount ?? UNKNOWN;
    }
  }

  /** The mount points whose contents are not the same in both tables. */
  differences(other: MountTable): BytePath[] {
    const paths = new Set([...this.byPath.keys(), ...other.byPath.keys()]);
    return [...paths].filter((path) => this.byPath.get(path)?.id !== other.byPath.get(path)?.id);
  }

  below(directory: BytePath): Mount[] {
    return [...this.byPath.values()].filter(({ path }) => path !== directory && isWithin(path, directory));
  }
}
