import { spawnSync } from 'node:child_process';
import { linux } from './linux';

export type Database = 'passwd' | 'group';

interface Account {
  name: string;
  id: number;
}
type Lookup = (database: Database, key: string | number) => Account | undefined;
type LibcLookup = (key: string | number, record: Buffer, text: Buffer, size: number, result: Buffer) => number;

const REMEMBER_MS = 60_000;
const ERANGE = 34;
const LARGEST_RECORD = 16 * 1024 * 1024;
/** In both `struct passwd` and `struct group`, the name comes first and the id after two pointers. */
const ID_OFFSET = 16;

const libcLookups = linux && {
  passwd: ['getpwuid_r(uint32_t', 'getpwnam_r(const char *'].map(bindLookup),
  group: ['getgrgid_r(uint32_t', 'getgrnam_r(const char *'].map(bindLookup),
};

function bindLookup(start: string): LibcLookup | undefined {
  return linux?.bind(`int ${start}, void *, void *, size_t, void *)`);
}

/** The record points into this, so it must outlive the call. */
let text: Buffer;

const askLibc: Lookup = (database, key) => {
  const lookup = libcLookups?.[database][typeof key === 'number' ? 0 : 1];
  const [record, result] = [Buffer.alloc(128), Buffer.alloc(128)];
  for (let size = 4_096; linux && lookup && size <= LARGEST_RECORD; size *= 4) {
    text = Buffer.alloc(size);
    if (lookup(key, record, text, size, result) === ERANGE) continue;
    if (result.readBigUInt64LE() === 0n) break;
    const name = linux.koffi.decode(record, 'const char *') as string;
    return { name, id: record.readUInt32LE(ID_OFFSET) };
  }
  return undefined;
};

const askProgram: Lookup = (database, key) => {
  const run = (program: string, ...args: string[]): string =>
    spawnSync(program, args, { encoding: 'utf8', timeout: 5_000 }).stdout ?? '';
  const [idField, kind] = database === 'passwd' ? ['uid', 'user'] : ['gid', 'group'];
  const found =
    process.platform === 'darwin'
      ? new RegExp(`^name: (.*)$[^]*?^${idField}: (-?\\d+)`, 'm').exec(
          run('dscacheutil', '-q', kind, '-a', typeof key === 'number' ? idField : 'name', String(key)),
        )
      : /^([^:]*):[^:]*:(\d+)/.exec(run('getent', database, '--', String(key)));
  return found ? { name: found[1]!, id: Number(found[2]) >>> 0 } : undefined;
};

/** Both go through the system's name service, so LDAP and SSSD accounts resolve. */
const lookUp = linux ? askLibc : askProgram;

const names = { passwd: new Map<number, string>(), group: new Map<number, string>() };

setInterval(() => Object.values(names).forEach((known) => known.clear()), REMEMBER_MS).unref();

/** The number as text, if it has no name. */
export function nameOfAccount(database: Database, id: number): string {
  let name = names[database].get(id);
  if (name === undefined) names[database].set(id, (name = lookUp(database, id)?.name ?? String(id)));
  return name;
}

/** As in find, text is first taken as a name, and then as a number. */
export function idOfAccount(database: Database, account: string | number): number | undefined {
  if (typeof account === 'number') return account;
  return lookUp(database, account)?.id ?? (/^\d+$/.test(account) ? Number(account) : undefined);
}
