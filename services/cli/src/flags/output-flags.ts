import type { ExportFormat } from '@fleetfind/contracts';
import { Option, type Command } from 'commander';
import type { ColourChoice } from '../terminal/look';

export interface DestinationFlags {
  output?: string;
  force?: boolean;
}

export interface OutputFlags extends DestinationFlags {
  json?: boolean;
  null?: boolean;
  long?: boolean;
  filesOnly?: boolean;
  timeline?: boolean;
  color?: ColourChoice;
  quiet?: boolean;
  coverage?: boolean;
  all?: boolean;
  /** Makes the output an export. */
  format?: ExportFormat;
  /** Shows a `hash` search as groups of hosts. */
  compare?: boolean;
  diff?: boolean;
  exitCode?: boolean;
}

export const jsonFlag = (what = 'one JSON object a line'): Option => new Option('--json', what);

export const formatFlag = (): Option => new Option('--format <format>', 'of the export').choices(['csv', 'ndjson']);

export function addDestinationFlags(command: Command, byDefault: string): Command {
  return command
    .option('-o, --output <file>', `where to write it, or - for stdout (default: ${byDefault})`)
    .option('--force', 'replace a file that exists');
}

export function addCoverageFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('-q, --quiet', 'no progress, and no summary unless something is missing')
    .option('--coverage', 'name every host with its state, on stderr');
}

export function addOutputFlags(command: Command): Command {
  return addCoverageFlags(command)
    .addOption(jsonFlag('the events, one a line').conflicts(['null', 'long', 'filesOnly', 'timeline', 'output']))
    .addOption(new Option('--color <when>', 'default: on a terminal').choices(['auto', 'always', 'never']));
}

export function addHitFlags(command: Command): Command {
  return addOutputFlags(command)
    .option('-a, --all', 'every hit: lift the default limits')
    .option('-0, --null', 'end each record with NUL, for xargs -0')
    .option('-l, --files-only', 'no matching lines')
    .option('--long', 'add mode, owner, group, size and time')
    .addOption(
      new Option('--timeline', "all hosts' lines by time, with a histogram; implies --all")
        .implies({ all: true })
        .conflicts(['filesOnly', 'long']),
    );
}
