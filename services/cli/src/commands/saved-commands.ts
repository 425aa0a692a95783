import type { FleetfindClient } from '@fleetfind/client';
import type { Query, SavedSearch } from '@fleetfind/contracts';
import type { Command } from 'commander';
import { connect, localWording } from '../connect';
import { addDestinationFlags, addHitFlags, formatFlag, type OutputFlags } from '../flags/output-flags';
import { addQueryFlags, queryOf, type QueryFlags } from '../flags/query-flags';
import { tell } from '../terminal/output';
import type { Columns } from '../terminal/table';
import { runTurn } from '../turn/run-turn';
import { addListCommand } from './list-command';

const COLUMNS: Columns<SavedSearch> = { NAME: ({ name }) => name, QUERY: ({ query }) => JSON.stringify(query) };

async function planned(client: FleetfindClient, message: string): Promise<Query> {
  const plan = await client.plan({ message, ...localWording() });
  if (!plan.query) throw new Error(plan.reason);
  return plan.query;
}

async function named(client: FleetfindClient, name: string): Promise<SavedSearch | undefined> {
  return (await client.savedSearches()).find((saved) => saved.name === name.trim().normalize());
}

async function run(name: string, flags: OutputFlags): Promise<void> {
  const client = await connect();
  const saved = await named(client, name);
  if (!saved) throw new Error(`You have no saved search named "${name}". See "fleetfind saved list".`);
  if (flags.output && !flags.format) throw new Error('--output is for an export. Add --format csv or --format ndjson.');
  await runTurn({ query: saved.query }, { ...flags, compare: true, all: flags.all || Boolean(flags.format) }, client);
}

export function addSavedCommands(program: Command): void {
  const saved = program.command('saved').description('List, add, run and remove your saved searches');

  addListCommand(saved, COLUMNS, (client) => client.savedSearches());

  const add = saved
    .command('add')
    .description('Save a search; an age such as 3d counts back from each run')
    .argument('<name>')
    .argument('[paths...]')
    .option('--ask <text>', 'say it in words instead of paths and flags')
    .option('--force', 'replace a saved search of this name');
  addQueryFlags(add).action(
    async (name: string, paths: string[], flags: QueryFlags & { ask?: string; force?: boolean }) => {
      const byFlags = queryOf(paths, flags);
      if (Object.keys(byFlags).length > 0 === (flags.ask !== undefined))
        throw new Error('Give either --ask, or paths and flags.');
      const client = await connect();
      if (!flags.force && (await named(client, name)))
        throw new Error(`You have a saved search named "${name}". Add --force to replace it.`);
      const words = flags.ask === undefined ? undefined : { message: flags.ask, timeZone: localWording().timeZone };
      const { query } = await client.saveSearch(name, words ? await planned(client, words.message) : byFlags, words);
      tell(`Saved "${name}": ${JSON.stringify(query)}`);
    },
  );

  const runSaved = saved.command('run').description('Run one, or with --format export it').argument('<name>');
  addDestinationFlags(addHitFlags(runSaved).addOption(formatFlag().conflicts('json')), 'stdout').action(run);

  saved
    .command('remove')
    .description('Remove one')
    .argument('<name>')
    .action(async (name: string) => (await connect()).removeSavedSearch(name));
}
