import type { Content, Query } from '@fleetfind/contracts';
import { escapeRegex } from '../line-patterns';
import { Refusal } from '../meaning';
import { optionsOf, wholeNumber, type Options } from './options';
import { toEngineRegex, type Dialect } from './regex-dialects';
import { startsOf } from './shell';

const BOTH = `regexp:e= fixed-strings:F ignore-case:i word-regexp:w line-regexp:x invert-match:v count:c max-count:m=
  after-context:A= before-context:B= context:C= files-with-matches:l line-number:n with-filename:H text:a only-matching:o`;
const GREP = `${BOTH} extended-regexp:E basic-regexp:G perl-regexp:P recursive:r dereference-recursive:R include= exclude=
  exclude-dir= files-without-match:L no-filename:h no-messages:s color colour null:Z line-buffered`;
const RIPGREP = `${BOTH} glob:g= smart-case:S case-sensitive:s hidden:. unrestricted:u no-ignore max-depth:d= search-zip:z
  files-without-match no-filename:I no-messages no-heading no-line-number:N color=`;

export const isGrep = (program: string): boolean => /^(?:z?[ef]?grep|rg)$/.test(program);

export interface LineSearch {
  content: Content;
  ignoresCase: boolean;
  options: Options;
  /** The operands that are not the pattern. */
  files: string[];
}

function dialectOf(program: string, options: Options): Dialect {
  if (program.endsWith('fgrep') || options.has('fixed-strings')) return 'fixed';
  if (program === 'rg') return 'rust';
  if (options.has('perl-regexp')) return 'perl';
  return program.endsWith('egrep') || options.has('extended-regexp') ? 'extended' : 'basic';
}

function patternOf(texts: string[], dialect: Dialect, options: Options): Content {
  const either = texts.map((text) => toEngineRegex(text, dialect)).join('|');
  const [only = ''] = texts;
  if (options.has('line-regexp')) return { pattern: `^(?:${either})$`, regex: true };
  if (options.has('word-regexp')) {
    return { pattern: /^\w+$/.test(either) ? `\\b${either}\\b` : `(?:^|\\W)(?:${either})(?:\\W|$)`, regex: true };
  }
  return either && either === escapeRegex(only) ? { pattern: only } : { pattern: either || '^', regex: true };
}

/** What a grep command asks of each file, whichever files it is given. */
export function lineSearchOf([program = '', ...args]: string[]): LineSearch {
  const spelt = args.map((arg, index) => (/^-\d+$/.test(arg) && args[index - 1] !== '-e' ? `-C${arg.slice(1)}` : arg));
  const options = optionsOf(spelt, program === 'rg' ? RIPGREP : GREP);
  const files = [...options.operands];
  const texts = options.has('regexp') ? options.values('regexp') : files.splice(0, 1);
  if (texts.length === 0) throw new Refusal('incomplete', program);
  let content = patternOf(texts, dialectOf(program, options), options);
  if (options.has('invert-match')) {
    content = { pattern: '^', regex: true, without: content.regex ? content.pattern : escapeRegex(content.pattern) };
  }
  const around = ['after-context', 'before-context', 'context'].flatMap((name) =>
    options.values(name).map(wholeNumber),
  );
  if (around.length > 0) content.context = Math.max(...around);
  if (options.has('max-count')) content.maxLines = wholeNumber(options.values('max-count').at(-1) ?? '');
  if (options.has('count')) content.count = true;
  if (options.has('files-without-match')) content.absent = true;
  const isSmart = options.has('smart-case') && texts.every((text) => !/(?<!\\)\p{Lu}/u.test(text));
  return { content, ignoresCase: options.has('ignore-case') || isSmart, options, files };
}

/** A Query has one switch for the case of names and of text, so a mix puts the switch into the pattern. */
export function withLines(query: Query, { content, ignoresCase }: LineSearch): Query {
  const hasGlobs = [...(query.names ?? []), ...(query.exclude ?? [])].some((glob) => /[a-z]/i.test(glob));
  if (!hasGlobs || Boolean(query.caseSensitive) !== ignoresCase)
    return { ...query, content, caseSensitive: !ignoresCase };
  const flag = ignoresCase ? '(?i)' : '(?-i)';
  const flagged = (text: string): string => flag + (content.regex ? text : escapeRegex(text));
  const without = content.without && flagged(content.without);
  return { ...query, content: { ...content, pattern: flagged(content.pattern), without, regex: true } };
}

const listOrNone = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);

function ripgrepFiles({ options, files }: LineSearch): Query {
  const globs = options.values('glob');
  const exclude = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  if (!options.has('hidden') && !options.has('unrestricted')) exclude.push('.*');
  const [depth] = options.values('max-depth');
  const names = listOrNone(globs.filter((glob) => !glob.startsWith('!')));
  return {
    paths: startsOf(files),
    names,
    exclude: listOrNone(exclude),
    maxDepth: depth ? wholeNumber(depth) : undefined,
  };
}

function grepFiles({ options, files }: LineSearch): Query {
  const paths = startsOf(files);
  const names = listOrNone(options.values('include'));
  const exclude = listOrNone([...options.values('exclude'), ...options.values('exclude-dir')]);
  if (options.has('recursive') || options.has('dereference-recursive')) return { paths, names, exclude };
  if (!paths) throw new Refusal('incomplete', 'grep');
  // Without -r, the directories that a glob matches are not entered.
  const [, directory, glob] = (paths.length === 1 && /^(.*)\/([^/]*\*)$/.exec(paths.join())) || [];
  if (!directory || !glob || names) {
    if (paths.some((path) => path.endsWith('/*'))) throw new Refusal('inexpressible', paths.join(' '));
    return { paths, names, exclude };
  }
  return {
    paths: [directory],
    names: [glob],
    exclude: glob.startsWith('*') ? [...(exclude ?? []), '.*'] : exclude,
    maxDepth: 1,
  };
}

export function planGrep(words: string[]): Query {
  const search = lineSearchOf(words);
  const files = words[0] === 'rg' ? ripgrepFiles(search) : grepFiles(search);
  return withLines({ ...files, caseSensitive: true }, search);
}
