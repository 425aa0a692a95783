import type { Command, Option } from 'commander';
import { collect } from './values';

/** These would otherwise be read as a short flag and its value: -empty as -e mpty. */
const FIND_TEST =
  /^-(?:name|newer\w*|not|nouser|nogroup|empty|exec|execdir|executable|type|size|samefile|xdev|mount|m(?:ax|in)depth|[acm](?:time|min)|i(?:name|path|regex)|delete|depth|follow|ls)$/;

/** Refuses what the parser would quietly take for something else: a test of find's, or a second value of a flag. */
export function refuseMisreadFlags(command: Command): Command {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (args) => {
    const optionOf = (arg = ''): Option | undefined =>
      command.options.find(({ short, long }) => arg === short || arg.split('=')[0] === long);
    const seen = new Set<Option>();
    for (let at = 0; at < args.length && args[at] !== '--'; at++) {
      const arg = args[at] ?? '';
      if (FIND_TEST.test(arg)) {
        throw new Error(
          `${arg} is a flag of find's. See --help for these, or quote the find command to "fleetfind ask".`,
        );
      }
      const option = optionOf(arg);
      if (!option?.required) continue;
      if (seen.has(option) && option.parseArg !== collect)
        throw new Error(`${option.long} takes one value. Give it once.`);
      seen.add(option);
      if (!arg.includes('=')) at++;
    }
    return parseOptions(args);
  };
  return command;
}
