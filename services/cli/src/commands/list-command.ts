import type { FleetfindClient } from '@fleetfind/client';
import type { Command } from 'commander';
import { connect } from '../connect';
import { jsonFlag } from '../flags/output-flags';
import { printTable, type Columns } from '../terminal/table';

/** Adds `list`, which is also what the bare parent does. */
export function addListCommand<Row>(
  parent: Command,
  columns: Columns<Row>,
  load: (client: FleetfindClient) => Promise<Row[]>,
): void {
  parent
    .command('list', { isDefault: true })
    .description('List them')
    .addOption(jsonFlag())
    // As the default, it is also handed any command that was mistyped.
    .allowExcessArguments()
    .action(async ({ json }: { json?: boolean }, { args: [stray] }: Command) => {
      const known = parent.commands.map((command) => command.name()).join(', ');
      if (stray !== undefined) throw new Error(`"${parent.name()}" has no command "${stray}". Choose from: ${known}.`);
      await printTable(await load(await connect()), columns, json);
    });
}
