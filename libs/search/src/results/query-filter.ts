import { readsContents, type HostQuery, type Perm } from '@fleetfind/contracts';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import type { WalkContext } from '../walk/walk-context';
import type { MetadataFilter, PermTest } from './metadata-filter';

const NO_SUCH_ACCOUNT = -1;

function typesOf(query: HostQuery): EntryType[] {
  const { type, perm, not, minSize, maxSize } = query;
  if (readsContents(query)) return [ENTRY_TYPES.file];
  if (type) return type === 'any' ? Object.values(ENTRY_TYPES) : [ENTRY_TYPES[type]];
  // A link's own size and mode say nothing of the file that it names.
  const filesAlone = [perm, not?.perm, minSize, maxSize].some((test) => test !== undefined);
  return filesAlone ? [ENTRY_TYPES.file] : [ENTRY_TYPES.file, ENTRY_TYPES.symlink];
}

function permTest(perm: Perm | undefined): PermTest | undefined {
  return perm && { bits: parseInt(perm.mode, 8), match: perm.match ?? 'exact' };
}

/** An account that this host does not know owns nothing here; `note` says so, as it may be a slip of the pen. */
export async function filterOf(
  { pool, owner }: WalkContext,
  query: HostQuery,
): Promise<{ filter: MetadataFilter; note?: string }> {
  const { minSize, maxSize, modifiedAfter, modifiedBefore, changedAfter, empty, not } = query;
  const users = [query.owner, not?.owner].filter((account) => account !== undefined);
  const groups = [query.group, not?.group].filter((account) => account !== undefined);
  const [uids = [], gids = []] =
    users.length + groups.length ? await pool.run('accounts', { users, groups }, owner) : [];
  const uidOf = (user?: string | number): number | undefined =>
    user === undefined ? undefined : (uids[users.indexOf(user)] ?? NO_SUCH_ACCOUNT);
  const gidOf = (group?: string | number): number | undefined =>
    group === undefined ? undefined : (gids[groups.indexOf(group)] ?? NO_SUCH_ACCOUNT);
  const unknown = [
    ...users.filter((user) => uidOf(user) === NO_SUCH_ACCOUNT).map((user) => `user named "${user}"`),
    ...groups.filter((group) => gidOf(group) === NO_SUCH_ACCOUNT).map((group) => `group named "${group}"`),
  ];
  return {
    filter: {
      types: typesOf(query),
      minSize,
      maxSize,
      modifiedAfter,
      modifiedBefore,
      changedAfter,
      empty,
      uid: uidOf(query.owner),
      gid: gidOf(query.group),
      perm: permTest(query.perm),
      notUid: uidOf(not?.owner),
      notGid: gidOf(not?.group),
      notPerm: permTest(not?.perm),
    },
    note: unknown.length ? `This host has no ${unknown.join(' and no ')}.` : undefined,
  };
}
