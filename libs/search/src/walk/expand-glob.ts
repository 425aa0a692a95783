import { NameFilter } from '../names/name-filter';
import { ENTRY_TYPES } from '../names/segment';
import { joinPath, namesBelow, namesIn, toText, type BytePath } from '../paths/byte-path';
import { groupsOf, placesIn } from '../workers/entry-batch';
import type { Admission } from './admission';
import { StartsWalk, type Selection } from './walk-starts';

const MOST_MATCHES = 100_000;
const ANY_DEPTH = '**';
const GLOB_CHARACTERS = /[*?[\\]/g;

/**
 * The paths that a pattern may name. Only allowed directories are listed; outside them, only the names that lead to
 * a root are known. `**` stands for any number of directories, and follows no link.
 */
export async function expandGlob(admission: Admission, pattern: BytePath, query: NameFilter): Promise<BytePath[]> {
  let paths: BytePath[] = ['/'];
  const names = namesIn(pattern);
  for (const [index, name] of names.entries()) {
    if (name === ANY_DEPTH) continue;
    const isDeep = names[index - 1] === ANY_DEPTH;
    if (!isDeep && name.search(GLOB_CHARACTERS) < 0) {
      paths = paths.map((path) => joinPath(path, name));
      continue;
    }
    const selection: Selection = {
      // A name that only looks like a glob, such as `[old]`, also matches itself.
      names: [toText(name), toText(name).replace(GLOB_CHARACTERS, '\\$&')],
      caseSensitive: true,
      types: index === names.length - 1 ? Object.values(ENTRY_TYPES) : [ENTRY_TYPES.directory, ENTRY_TYPES.symlink],
      maxDepth: isDeep ? undefined : 1,
      namesOnly: true,
    };
    const matches = new Set<BytePath>();
    for await (const [from, path] of matchBelow(admission, paths, selection)) {
      if (!namesBelow(from, path).some((between) => query.excludes(between))) matches.add(path);
      if (matches.size > MOST_MATCHES) break;
    }
    if (matches.size > MOST_MATCHES) admission.context.report.skip('too-large', pattern);
    paths = [...matches].sort();
  }
  return paths;
}

async function* matchBelow(
  admission: Admission,
  directories: BytePath[],
  selection: Selection,
): AsyncGenerator<[from: BytePath, path: BytePath]> {
  const { starts, descents } = await admission.admit(directories);
  const filter = new NameFilter(selection, selection.types);
  for (const { from, names } of descents) {
    let path = from;
    for (const name of names.slice(0, selection.maxDepth)) {
      path = joinPath(path, name);
      if (filter.accepts(ENTRY_TYPES.directory, name)) yield [from, path];
    }
  }
  const deeper = selection.maxDepth ? [] : (await admission.admit(descents.map(({ to }) => to))).starts;
  const listed = [...starts, ...deeper].filter(({ type }) => type === ENTRY_TYPES.directory);
  for await (const { batch } of new StartsWalk(admission.context, listed, selection).batches()) {
    for (const group of groupsOf(batch)) for (const { path } of placesIn(group)) yield [group.start.path, path];
  }
}
