import type { Hit, HostQuery, Perm } from '@fleetfind/contracts';
import { spawnSync } from 'node:child_process';

const KINDS: Record<string, string> = { f: 'file', d: 'directory', l: 'symlink' };
const TYPE_TESTS = { file: ['-type', 'f'], directory: ['-type', 'd'], symlink: ['-type', 'l'], any: [] };

export function runTool(program: string, args: string[]): string {
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' };
  const { stdout, error } = spawnSync(program, args, { env, encoding: 'latin1', maxBuffer: 2 ** 30 });
  if (error) throw error;
  return stdout;
}

function findArguments(query: HostQuery): string[] {
  const { names, exclude, minSize, maxSize, not = {}, content } = query;
  const when = <Value>(value: Value | undefined, test: (value: Value) => string[]): string[] =>
    value === undefined ? [] : test(value);
  const anyName = (globs: string[]): string[] => [
    '(',
    ...globs.flatMap((glob) => ['-o', query.caseSensitive ? '-name' : '-iname', glob]).slice(1),
    ')',
  ];
  const perm = ({ mode, match = 'exact' }: Perm): string[] => [
    '-perm',
    { exact: '', all: '-', any: '/' }[match] + mode,
  ];
  const justBefore = (ms: number): string => `@${((ms - 1) / 1_000).toFixed(3)}999999`;
  const filesAlone = [query.perm, not.perm, minSize, maxSize].some((test) => test !== undefined);
  const type = content ? 'file' : (query.type ?? (filesAlone ? 'file' : undefined));
  return [
    '-mindepth',
    '1',
    ...when(query.maxDepth, (depth) => ['-maxdepth', String(depth)]),
    ...when(exclude, (globs) => [...anyName(globs), '-prune', '-o']),
    ...when(names, anyName),
    ...(type ? TYPE_TESTS[type] : ['(', '-type', 'f', '-o', '-type', 'l', ')']),
    ...when(minSize, (size) => ['!', '-size', `-${size}c`]),
    ...when(maxSize, (size) => ['!', '-size', `+${size}c`]),
    ...when(query.modifiedAfter, (ms) => ['-newermt', justBefore(ms)]),
    ...when(query.modifiedBefore, (ms) => ['!', '-newermt', justBefore(ms)]),
    ...when(query.changedAfter, (ms) => ['-newerct', justBefore(ms)]),
    ...when(query.empty, (empty) => (empty ? ['-empty'] : ['!', '-empty'])),
    ...when(query.owner, (owner) => ['-user', String(owner)]),
    ...when(query.group, (group) => ['-group', String(group)]),
    ...when(query.perm, perm),
    ...when(not.owner, (owner) => ['!', '-user', String(owner)]),
    ...when(not.group, (group) => ['!', '-group', String(group)]),
    ...when(not.perm, (test) => ['!', ...perm(test)]),
  ];
}

/** One line for each file that GNU find, and grep, give for the query; comparable with `describeHits`. */
export function askFind(paths: string[], query: HostQuery): string[] {
  const { content, caseSensitive } = query;
  const picks = ['-H', ...paths, ...findArguments(query)];
  const listed = runTool('find', [...picks, '-printf', '%y %s %m %u %g %p\\0'])
    .split('\0')
    .slice(0, -1);
  const lines = [...new Set(listed)].map((line) => `${KINDS[line[0]!] ?? 'other'}${line.slice(1)}`).sort();
  if (!content) return lines;
  const flags = `-aZ${content.absent ? 'L' : 'l'}${content.regex ? 'E' : 'F'}${caseSensitive ? '' : 'i'}`;
  const matching = new Set(
    runTool('find', [...picks, '-exec', 'grep', flags, '-e', content.pattern, '{}', '+']).split('\0'),
  );
  return lines.filter((line) => matching.has(line.slice(line.indexOf(' /') + 1)));
}

export function describeHits(hits: Hit[]): string[] {
  return hits
    .map(([file, kind, size, , , owner, group, mode, details]) => {
      const bytes = details?.fileBytes ? Buffer.from(details.fileBytes, 'base64') : Buffer.from(file);
      return `${kind} ${size} ${mode.toString(8)} ${owner} ${group} ${bytes.toString('latin1')}`;
    })
    .sort();
}

/** Allocated bytes by directory. */
export function askDu(paths: string[], depth: number): Record<string, number> {
  const rows = runTool('du', ['-0', '-B1', `--max-depth=${depth}`, ...paths])
    .split('\0')
    .slice(0, -1);
  return Object.fromEntries(
    rows.map((row) => [Buffer.from(row.slice(row.indexOf('\t') + 1), 'latin1').toString(), parseInt(row)]),
  );
}
