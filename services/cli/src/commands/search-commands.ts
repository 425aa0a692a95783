import type { Command } from 'commander';
import { connect, localWording } from '../connect';
import { EXIT } from '../exit-codes';
import {
  addCoverageFlags,
  addDestinationFlags,
  addHitFlags,
  addOutputFlags,
  formatFlag,
  type OutputFlags,
} from '../flags/output-flags';
import {
  addLineFlags,
  addMetadataFlags,
  addQueryFlags,
  addScopeFlags,
  queryOf,
  type QueryFlags,
} from '../flags/query-flags';
import { wholeNumber } from '../flags/values';
import { printJson } from '../terminal/output';
import { runTurn } from '../turn/run-turn';

type SearchFlags = QueryFlags & OutputFlags;

const PATHS = 'absolute directories or files on the hosts; globs allowed (default: every root)';

function addAsk(program: Command): void {
  const ask = program
    .command('ask')
    .description('Search in words, Chinese or English')
    .argument('<text...>', 'such as "files that contain listen 443" or "找名字里带nginx的配置文件"')
    .option('--session <name>', 'a conversation: later requests under this name may refine earlier ones')
    .option('--model <name>', "one of the gateway's models")
    .option('--plan', 'only print the query that the words mean');
  addDestinationFlags(addHitFlags(ask), 'HOST/PATH for a download, stdout for an export').action(
    async (words: string[], flags: OutputFlags & { session?: string; model?: string; plan?: boolean }) => {
      const request = { message: words.join(' '), sessionId: flags.session, model: flags.model };
      if (!flags.plan) return runTurn(request, { ...flags, compare: !flags.null && !flags.filesOnly && !flags.long });
      const plan = await (await connect()).plan({ ...request, ...localWording() });
      await printJson(plan);
      if (!plan.query) process.exitCode = EXIT.error;
    },
  );
}

function addExport(program: Command): void {
  const command = program
    .command('export')
    .description('Write every hit, with the coverage, as CSV or NDJSON')
    .argument('[paths...]', PATHS)
    .option('--ask <text>', 'say it in words instead of paths and flags')
    .addOption(formatFlag().default(undefined, "the file's extension, or csv"));
  addCoverageFlags(addQueryFlags(addDestinationFlags(command, 'stdout, or a new file on a terminal'))).action(
    (paths: string[], flags: SearchFlags & { ask?: string }) => {
      const query = queryOf(paths, flags);
      if (flags.ask !== undefined && Object.keys(query).length)
        throw new Error('Give either --ask, or paths and flags.');
      const format = flags.format ?? (/\.(nd)?jsonl?$/i.test(flags.output ?? '') ? 'ndjson' : 'csv');
      return runTurn(flags.ask === undefined ? { query } : { message: flags.ask }, { ...flags, format, all: true });
    },
  );
}

export function addSearchCommands(program: Command): void {
  addAsk(program);

  const find = program.command('find').description('Search with flags').argument('[paths...]', PATHS);
  addHitFlags(addQueryFlags(find)).action((paths: string[], flags: SearchFlags) => {
    const query = queryOf(paths, flags);
    if (flags.timeline && !query.content) throw new Error('--timeline orders lines, so it needs --content or --since.');
    return runTurn({ query }, flags);
  });

  const follow = program
    .command('follow')
    .description('Print new lines from every host, as tail -F')
    .argument('<paths...>', 'logs, or directories of logs');
  addOutputFlags(addLineFlags(addScopeFlags(follow)))
    .option('-0, --null', 'end each line with NUL')
    .action((paths: string[], flags: SearchFlags) =>
      runTurn({ query: queryOf(paths, { ...flags, follow: true }) }, flags),
    );

  const compare = program
    .command('compare')
    .description('Group hosts by the content of files, and show how the odd ones differ')
    .argument('[paths...]', PATHS)
    .option('--no-diff', 'only the groups')
    .option('--exit-code', 'exit with 1 if a file differs or is missing anywhere');
  addOutputFlags(addScopeFlags(compare)).action((paths: string[], flags: SearchFlags) => {
    if (!paths.length && !flags.name) throw new Error('Say what to compare: give a path, or --name.');
    if (flags.json && flags.exitCode)
      throw new Error('--json prints the hashes without comparing them, so it cannot go with --exit-code.');
    return runTurn({ query: queryOf(paths, { ...flags, hash: true }) }, { ...flags, compare: true, all: true });
  });

  const du = program
    .command('du')
    .description('Show allocated bytes and file counts by directory')
    .argument('[paths...]', PATHS)
    .option('-d, --depth <n>', 'levels of directories to list', wholeNumber)
    .option('--by-host', 'one sum for each host');
  addOutputFlags(addMetadataFlags(addScopeFlags(du)))
    .option('-a, --all', 'on a terminal, every row instead of the largest 50')
    .option('-0, --null', 'end each row with NUL')
    .action((paths: string[], flags: SearchFlags & { byHost?: boolean }) =>
      runTurn({ query: queryOf(paths, { ...flags, totals: flags.byHost ? 'host' : 'directory' }) }, flags),
    );

  addExport(program);
}
