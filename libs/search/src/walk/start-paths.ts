import type { HostQuery, Scope } from '@fleetfind/contracts';
import { NameFilter } from '../names/name-filter';
import { ENTRY_TYPES } from '../names/segment';
import { baseName, tidyPath, toBytePath, type BytePath } from '../paths/byte-path';
import { Admission } from './admission';
import { expandGlob } from './expand-glob';
import type { Start, WalkContext } from './walk-context';

export interface StartPaths {
  starts: Start[];
  /** Of the query's `paths`, those that name nothing, and those that reach beyond what may be searched. */
  missing: string[];
  outside: string[];
}

export async function findStartPaths(context: WalkContext, query: HostQuery, scope: Scope): Promise<StartPaths> {
  const filter = new NameFilter(query, Object.values(ENTRY_TYPES));
  const isWanted = ({ path, type }: Start): boolean =>
    type === ENTRY_TYPES.directory || filter.accepts(type, baseName(path));
  const missing: string[] = [];
  const outside: string[] = [];
  const starts = new Map<BytePath, Start>();
  for (const asked of query.paths ?? [undefined]) {
    const admission = new Admission(context, scope);
    const found =
      asked === undefined
        ? await admission.everything()
        : await admission.startsFor(await expandGlob(admission, tidyPath(toBytePath(asked)), filter), filter);
    if (admission.reachesOutside) outside.push(asked ?? '/');
    else if (asked !== undefined && !admission.hasGap && found.length === 0) missing.push(asked);
    for (const start of found) {
      // Of several names for one place, the first counts, unless another lets more be found.
      const rival = starts.get(start.realPath);
      if (!rival || start.depth < rival.depth || !isWanted(rival)) starts.set(start.realPath, start);
    }
  }
  return { starts: [...starts.values()], missing, outside };
}
