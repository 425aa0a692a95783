import type { Content, Perm, Query } from '@fleetfind/contracts';
import { Option, type Command } from 'commander';
import { refuseMisreadFlags } from './misread-flags';
import { account, bytes, collect, perm, seconds, time, timeWindow, wholeNumber, windowEnd } from './values';

type Renamed = 'hosts' | 'paths' | 'names' | 'not' | 'content' | 'totals' | 'timeoutSeconds';

export interface QueryFlags extends Omit<Query, Renamed>, Omit<Content, 'pattern' | 'without'> {
  host?: string[];
  name?: string[];
  notOwner?: string | number;
  notGroup?: string | number;
  notPerm?: Perm;
  content?: string[];
  without?: string[];
  totals?: 'host' | 'directory';
  depth?: number;
  timeout?: number;
}

export function addScopeFlags(command: Command): Command {
  return refuseMisreadFlags(command)
    .optionsGroup('Where (a repeated flag means any of):')
    .option('-H, --host <selector>', 'web-*, role=db, "web-*,env=prod" or "!web-07" (default: all hosts)', collect)
    .option('-n, --name <glob>', 'base name, as find -iname', collect)
    .option('-x, --exclude <glob>', 'base name to leave out; a matching directory is not entered', collect)
    .option('--max-depth <n>', "1 is a directory's own entries", wholeNumber)
    .option('-s, --case-sensitive', 'for names and content')
    .addOption(new Option('-i, --ignore-case', 'the default').conflicts('caseSensitive').hideHelp())
    .option('--timeout <duration>', 'default: 30s, or 1h when following', seconds);
}

export function addMetadataFlags(command: Command): Command {
  return command
    .optionsGroup('Which files (a time is 90m, 3d, 14:00, "2026-05-01 14:00" or an ISO instant):')
    .addOption(
      new Option('-t, --type <type>', 'default: files and symlinks').choices(['file', 'directory', 'symlink', 'any']),
    )
    .option('--modified-after <time>', 'modified since then', windowEnd)
    .option('--modified-before <time>', 'not modified since then', windowEnd)
    .option('--changed-after <time>', 'status (ctime) changed since then', time)
    .option('--min-size <size>', 'inclusive: bytes, 10K, 5M or 1.5G', bytes)
    .option('--max-size <size>', 'inclusive', bytes)
    .option('--empty', 'empty files or directories')
    .option('--no-empty', 'those that are not empty')
    .option('--owner <user>', 'name or id', account)
    .option('--group <group>', 'name or id', account)
    .option('--perm <mode>', 'as find: 644 exactly, -4000 all of these bits, /022 any of them', perm)
    .option('--not-owner <user>', 'owned by anyone else', account)
    .option('--not-group <group>', 'of any other group', account)
    .option('--not-perm <mode>', 'for which --perm does not hold', perm);
}

export function addLineFlags(command: Command): Command {
  return command
    .optionsGroup('Which lines:')
    .option('-e, --content <text>', 'text that a line must hold; repeat it for any of several', collect)
    .option('-E, --regex', '--content and --without are regular expressions')
    .option('--without <text>', 'drop lines that also match this; may be repeated', collect)
    .option('--encoding <name>', 'for files in neither UTF-8, GB18030 nor UTF-16 with a BOM');
}

/** A flag for each field of a Query but `paths`. */
export function addQueryFlags(command: Command): Command {
  return addLineFlags(addMetadataFlags(addScopeFlags(command)))
    .option('--absent', 'files with no matching line')
    .option('-C, --context <n>', 'lines before and after each match', wholeNumber)
    .option('-m, --max-lines <n>', 'lines for each file (default: 20)', wholeNumber)
    .option('-c, --count', "count each file's matching lines")
    .option('--since <time>', 'log lines stamped at or after this', windowEnd)
    .option('--until <time>', 'log lines stamped before this', windowEnd)
    .option('-f, --follow', 'new matching lines from now on, as tail -F')
    .optionsGroup('What comes back:')
    .addOption(
      new Option('--sort <order>', "the fleet's top files").choices(['largest', 'smallest', 'newest', 'oldest']),
    )
    .option('--limit <n>', 'hits over all hosts (default: 100000, or 50 with --sort)', wholeNumber)
    .option('--limit-per-host <n>', 'default: --limit if that is given, else 50', wholeNumber)
    .option('--hash', "add each file's SHA-256")
    .addOption(new Option('--totals <by>', 'file counts and allocated bytes, as du').choices(['host', 'directory']))
    .option('--depth <n>', 'levels of directories for --totals', wholeNumber);
}

function given<Fields extends object>(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length ? (Object.fromEntries(entries) as Fields) : undefined;
}

function contentOf(flags: QueryFlags): Content | undefined {
  const { absent, context, maxLines, count, encoding } = flags;
  const [since, until] = timeWindow(flags.since, flags.until);
  // A query has one pattern, so several texts become a regular expression.
  const regex = [flags.content, flags.without].some((texts) => texts?.[1] !== undefined) || flags.regex;
  const anyOf = (texts?: string[]): string | undefined => {
    if (!flags.regex)
      return texts?.map((text) => (regex ? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : text)).join('|');
    return texts?.map((text) => (texts.length > 1 ? `(?:${text})` : text)).join('|');
  };
  const [pattern, without] = [anyOf(flags.content), anyOf(flags.without)];
  const details = given({ regex, without, absent, context, maxLines, count, encoding, since, until });
  if (pattern !== undefined) return { pattern, ...details };
  if (!details) return undefined;
  if ((since || until || flags.follow) && (without === undefined || regex))
    return { ...details, pattern: '^', regex: true };
  const flag = (without === undefined ? Object.keys(details)[0] : 'without')?.replace('maxLines', 'max-lines');
  throw new Error(`--${flag} is about matching lines, so it needs --content.`);
}

export function queryOf(paths: string[], flags: QueryFlags): Query {
  if (flags.depth !== undefined && flags.totals !== 'directory') {
    throw new Error('--depth goes with totals by directory. To limit a search, use --max-depth.');
  }
  const { exclude, type, changedAfter, minSize, maxSize, empty, owner, group } = flags;
  const [modifiedAfter, modifiedBefore] = timeWindow(flags.modifiedAfter, flags.modifiedBefore);
  const { perm, maxDepth, caseSensitive, sort, limit, limitPerHost, hash, follow } = flags;
  const query: Query = {
    hosts: flags.host,
    paths: paths.length ? paths : undefined,
    names: flags.name,
    not: given({ owner: flags.notOwner, group: flags.notGroup, perm: flags.notPerm }),
    content: contentOf(flags),
    totals: flags.totals && { by: flags.totals, depth: flags.depth },
    timeoutSeconds: flags.timeout,
    ...given({ exclude, type, modifiedAfter, modifiedBefore, changedAfter, minSize, maxSize, empty, owner, group }),
    ...given({ perm, maxDepth, caseSensitive, sort, limit, limitPerHost, hash, follow }),
  };
  return given(query) ?? {};
}
