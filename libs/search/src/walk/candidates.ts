import type { HostQuery } from '@fleetfind/contracts';
import { ENTRY_TYPES } from '../names/segment';
import type { BytePath } from '../paths/byte-path';
import { testsMetadata, type MetadataFilter } from '../results/metadata-filter';
import type { Candidate } from '../search-run';
import { batchOf, groupsOf, placeOf, placesIn, type EntryBatch, type EntryGroup } from '../workers/entry-batch';
import { examine } from './examine';
import type { Start, WalkContext } from './walk-context';
import { StartsWalk } from './walk-starts';

function groupsWithoutLinks({ report }: WalkContext, batch: EntryBatch): EntryGroup[] {
  return groupsOf(batch).map((group) => ({
    ...group,
    entries: group.entries.replace(/(?<![^\0])l([^\0]*)\0/g, (_, name: BytePath) => {
      report.skip('link', placeOf(group, name).path);
      return '';
    }),
  }));
}

/** The regular files that pass every filter but those on contents. Only a test of metadata costs a stat. */
export async function* findCandidates(
  context: WalkContext,
  starts: Start[],
  query: HostQuery,
  filter: MetadataFilter,
): AsyncGenerator<Candidate[]> {
  const types = query.type === 'file' ? [ENTRY_TYPES.file] : [ENTRY_TYPES.file, ENTRY_TYPES.symlink];
  const batches = new StartsWalk(context, starts, { ...query, types }).batches();
  if (!testsMetadata(filter)) {
    for await (const { batch } of batches) {
      const found = groupsWithoutLinks(context, batch).flatMap(placesIn);
      if (found.length) yield found;
    }
    return;
  }
  const answers = examine(context, batches, (batch, mount) =>
    context.pool.run('filter', { batch: batchOf(groupsWithoutLinks(context, batch)), filter }, context.owner, mount),
  );
  for await (const passed of answers) if (passed.length) yield passed;
}
