import { FleetfindError, type FileRequest } from '@fleetfind/contracts';
import type { Command } from 'commander';
import { connect } from '../connect';
import { EXIT } from '../exit-codes';
import { previewText } from '../files/preview-text';
import { addDestinationFlags, jsonFlag, type DestinationFlags } from '../flags/output-flags';
import { hostFile, wholeNumber } from '../flags/values';
import { lookOf } from '../terminal/look';
import { print, printJson, tell } from '../terminal/output';

interface PreviewFlags {
  before?: number;
  after?: number;
  context?: number;
  encoding?: string;
  json?: boolean;
}

async function preview(file: FileRequest, line: number | undefined, flags: PreviewFlags): Promise<void> {
  const { context, before = context ?? 10, after = context ?? (line ? 10 : 99), encoding } = flags;
  const page = await (await connect()).preview({ ...file, line, before, after, encoding });
  if (flags.json) return printJson(page);
  if (page.binary && !page.lines.length) throw new Error('This is a binary file. Use "fleetfind download".');
  await print(previewText(page, line, lookOf(process.stdout)));
  if (page.binary) tell('This is a binary file, so what cannot be printed is shown as dots.', 'dim');
  const last = page.lines.at(-1)?.line ?? 0;
  if (line && last < line) {
    tell(`The file ends before line ${line}.`);
    process.exitCode = EXIT.none;
  } else if (!line && !page.atEnd) tell(`The file goes on after line ${last}.`, 'dim');
}

/** A record may be pasted whole, as HOST:PATH:LINE:TEXT. A file that really has such a name comes first. */
async function previewRecord(file: FileRequest, line: number | undefined, flags: PreviewFlags): Promise<void> {
  const [, path, pastedLine] = /^(.+?):(\d+)(?::.*)?$/s.exec(file.path) ?? [];
  await preview(file, line, flags).catch((error: unknown) => {
    if (!path || !(error instanceof FleetfindError)) throw error;
    return preview({ ...file, path }, line ?? (Number(pastedLine) || undefined), flags);
  });
}

async function download(file: FileRequest, flags: DestinationFlags): Promise<void> {
  const client = await connect();
  const { copyTo, openDestination } = await import('../files/destination');
  const name = /[^/]+(?=\/*$)/.exec(file.path)?.[0] ?? file.host;
  await copyTo(await openDestination(name, flags), () => client.download(file));
}

export function addFileCommands(program: Command): void {
  program
    .command('preview')
    .description('Print the lines around a line, also of a compressed file')
    .argument('<host:path>', 'as a search prints it, with or without :line:text', hostFile)
    .argument('[line]', 'default: the first 100 lines', wholeNumber)
    .option('-B, --before <n>', 'lines before it (default: 10)', wholeNumber)
    .option('-A, --after <n>', 'lines after it (default: 10)', wholeNumber)
    .option('-C, --context <n>', 'both', wholeNumber)
    .option('--encoding <name>', 'for a file in neither UTF-8, GB18030 nor UTF-16 with a BOM')
    .addOption(jsonFlag('the page as JSON'))
    .action(previewRecord);

  const command = program
    .command('download')
    .description('Copy a file, byte for byte')
    .argument('<host:path>', 'as a search prints it', hostFile);
  addDestinationFlags(command, 'its name, in this directory').action(download);
}
