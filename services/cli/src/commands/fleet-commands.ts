import type { HostInfo, Labels, RunningTurn } from '@fleetfind/contracts';
import type { Command } from 'commander';
import { connect } from '../connect';
import { jsonFlag, type OutputFlags } from '../flags/output-flags';
import { collect, label, seconds, wholeNumber } from '../flags/values';
import { print, printJson, tell } from '../terminal/output';
import { localTime, printTable, type Columns } from '../terminal/table';
import { addListCommand } from './list-command';

const HOST_COLUMNS: Columns<HostInfo> = {
  NAME: ({ name }) => name,
  STATE: ({ online }) => (online ? 'online' : 'offline'),
  WORKERS: ({ workers }) => workers,
  CONCURRENCY: ({ concurrency }) => concurrency,
  RUNNING: ({ running }) => running,
  QUEUED: ({ queued }) => queued,
  LOAD: ({ load }) => load.toFixed(2),
  INDEX: ({ index }) => `${index.state}:${index.entries}`,
  VERSION: ({ version }) => version,
  LABELS: ({ labels }) =>
    Object.entries(labels)
      .map((pair) => pair.join('='))
      .join(','),
  ROOTS: ({ roots }) => roots.join(','),
};

const TURN_COLUMNS: Columns<RunningTurn> = {
  TURN: ({ turnId }) => turnId,
  USER: ({ user }) => user,
  STARTED: ({ startedAt }) => localTime(startedAt),
  QUERIES: ({ queries }) => queries.map((query) => JSON.stringify(query)).join(' '),
};

interface HostFlags {
  concurrency?: number;
  label?: Labels;
  unlabel?: string[];
}

async function changeHost(name: string, { concurrency, label, unlabel }: HostFlags): Promise<void> {
  if (concurrency === undefined && !label && !unlabel) throw new Error('Give --concurrency, --label or --unlabel.');
  const client = await connect();
  if (!label && !unlabel) return client.changeHost(name, { concurrency });
  // The gateway replaces a host's labels, and those that are not named here must stay.
  const host = (await client.hosts()).find((host) => host.name.toLowerCase() === name.toLowerCase());
  if (!host) throw new Error(`There is no host named "${name}". See "fleetfind hosts".`);
  const kept = Object.entries(host.labels).filter(([key]) => !unlabel?.includes(key));
  const unknown = unlabel?.find((key) => !Object.hasOwn(host.labels, key));
  if (unknown !== undefined) throw new Error(`${name} has no label with the key "${unknown}". See "fleetfind hosts".`);
  await client.changeHost(host.name, { concurrency, labels: { ...Object.fromEntries(kept), ...label } });
}

function addHostCommands(hosts: Command): void {
  addListCommand(hosts, HOST_COLUMNS, async (client) => {
    const list = await client.hosts();
    for (const { name, problem } of list) if (problem) tell(`${name}: ${problem}`, 'yellow');
    return list;
  });
  hosts
    .command('set')
    .description('Scale or label a host, live')
    .argument('<name>')
    .option('--concurrency <n>', 'searches that each of its agent processes runs at once', wholeNumber)
    .option('--label <key=value>', 'add or change a label; repeatable', label)
    .option('--unlabel <key>', 'remove a label; repeatable', collect)
    .action(changeHost);
  hosts
    .command('revoke')
    .description('Cut a host off; it needs a join token to come back')
    .argument('<name>')
    .action(async (name: string) => (await connect()).revokeHost(name));
}

export function addFleetCommands(program: Command): void {
  addHostCommands(program.command('hosts').description('List, scale, label and revoke hosts'));

  program
    .command('join-token')
    .description('Print the line that enrols a host')
    .option('--ttl <duration>', 'how long it is good for (default: 1h)', seconds)
    .option('--uses <n>', 'hosts that may use it (default: any number)', wholeNumber)
    .option('--label <key=value>', 'given to each of them; repeatable', label)
    .option('--token-only', 'print only the token, for FLEETFIND_JOIN_TOKEN')
    .addOption(jsonFlag('the token, the line and the expiry').conflicts('tokenOnly'))
    .action(async (flags: { ttl?: number; uses?: number; label?: Labels; tokenOnly?: boolean; json?: boolean }) => {
      const made = await (
        await connect()
      ).createJoinToken({ ttlSeconds: flags.ttl, uses: flags.uses, labels: flags.label });
      if (flags.json) return printJson(made);
      await print(`${flags.tokenOnly ? made.token : made.command}\n`);
      tell(`Good until ${localTime(made.expiresAt)}.`, 'dim');
    });

  program
    .command('turns')
    .description("List your running searches, or as an admin everyone's")
    .addOption(jsonFlag())
    .action(async ({ json }: OutputFlags) => printTable(await (await connect()).runningTurns(), TURN_COLUMNS, json));

  program
    .command('cancel')
    .description('Stop running searches on every host')
    .argument('<turns...>', 'ids from "fleetfind turns"')
    .action(async (turnIds: string[]) => {
      const client = await connect();
      await Promise.all(turnIds.map((turnId) => client.cancel(turnId)));
    });
}
