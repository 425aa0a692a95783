import type { HostQuery } from '@fleetfind/contracts';
import { NameFilter } from '../names/name-filter';
import { ENTRY_TYPES } from '../names/segment';
import { baseName, parentOf } from '../paths/byte-path';
import { examine } from '../walk/examine';
import { mayEnter, type Start, type WalkContext } from '../walk/walk-context';
import { StartsWalk } from '../walk/walk-starts';
import { testsMetadata, type MetadataFilter } from './metadata-filter';
import type { UsageTotals } from './usage-totals';

/** As in du, a start path that another one's walk reaches counts towards that one. */
export function outermostStarts(context: WalkContext, starts: Start[], query: HostQuery): Start[] {
  if (query.maxDepth !== undefined) return starts;
  const filter = new NameFilter(query);
  const paths = new Set(starts.map(({ realPath }) => realPath));
  return starts.filter(({ realPath }) => {
    for (let path = realPath; path !== '/' && !filter.excludes(baseName(path)) && mayEnter(context, path);) {
      if (paths.has((path = parentOf(path)))) return false;
    }
    return true;
  });
}

/** With no filter, everything that takes up space is measured, directories too. With one, only what it picks. */
export async function measureTotals(
  context: WalkContext,
  starts: Start[],
  query: HostQuery,
  picked: MetadataFilter,
  totals: UsageTotals,
): Promise<void> {
  const isWhole = !query.names && !testsMetadata(picked) && (query.type ?? 'any') === 'any';
  const filter = isWhole ? { ...picked, types: Object.values(ENTRY_TYPES) } : picked;
  const depth = query.totals?.by === 'directory' ? (query.totals.depth ?? 1) : 0;
  const batches = new StartsWalk(context, starts, { ...query, types: filter.types, withStarts: isWhole }).batches();
  const answers = examine(context, batches, (batch, mount) =>
    context.pool.run('usage', { batch, filter, depth, countsDirectories: !isWhole }, context.owner, mount),
  );
  for await (const usage of answers) totals.add(usage);
}
