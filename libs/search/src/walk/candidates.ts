import type { HostQuery } from '@fleetfind/contracts';
import { ENTRY_TYPES, namesOf, type Entries } from '../names/segment';
import { joinPath, type BytePath } from '../paths/byte-path';
import { testsMetadata, type MetadataFilter } from '../results/metadata-filter';
import type { Candidate } from '../search-run';
import { shownPath, type EntryBatch } from '../workers/entry-batch';
import { examine } from './examine';
import type { MountBatch, Start, WalkContext } from './walk-context';
import { StartsWalk } from './walk-starts';

function candidateIn(batch: EntryBatch, group: number, name: BytePath): Candidate {
  const realPath = joinPath(batch.directories[group]!, name);
  return { path: shownPath(batch.starts[group]!, realPath), realPath };
}

async function* withoutLinks(context: WalkContext, batches: AsyncIterable<MountBatch>): AsyncGenerator<MountBatch> {
  for await (const { mount, batch } of batches) {
    const skipLinks = (entries: Entries, group: number): Entries =>
      entries.replace(/(?<![^\0])l([^\0]*)\0/g, (_, name: BytePath) => {
        context.report.skip('link', candidateIn(batch, group, name).path);
        return '';
      });
    yield { mount, batch: { ...batch, entries: batch.entries.map(skipLinks) } };
  }
}

/** The regular files that pass every filter but those on contents. Only a test of metadata costs a stat. */
export async function* findCandidates(
  context: WalkContext,
  starts: Start[],
  query: HostQuery,
  filter: MetadataFilter,
): AsyncGenerator<Candidate[]> {
  const types = query.type === 'file' ? [ENTRY_TYPES.file] : [ENTRY_TYPES.file, ENTRY_TYPES.symlink];
  const batches = withoutLinks(context, new StartsWalk(context, starts, { ...query, types }).batches());
  if (!testsMetadata(filter)) {
    for await (const { batch } of batches) {
      const found = batch.entries.flatMap((entries, group) =>
        namesOf(entries).map((name) => candidateIn(batch, group, name)),
      );
      if (found.length) yield found;
    }
    return;
  }
  const answers = examine(context, batches, (batch, mount) =>
    context.pool.run('filter', { batch, filter }, context.owner, mount),
  );
  for await (const [passed, { batch }] of answers) {
    if (passed.length) yield passed.map(([group, name]) => candidateIn(batch, group, name));
  }
}
