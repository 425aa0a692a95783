import { ageMs, DAY_MS, DEFAULTS, type Content, type Perm, type Query } from '@fleetfind/contracts';
import { quote as quotePlain } from 'shlex';

const INVISIBLE = /[\p{Cc}\p{Bidi_Control}]/u;

/** A pasted control character would act on the terminal even between quotes, so it is spelled out. */
function quote(text: string): string {
  if (!INVISIBLE.test(text)) return quotePlain(text);
  const spell = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return `$'${text.replace(/[\p{Cc}\p{Bidi_Control}'\\]/gu, spell)}'`;
}

/** Leaves the wildcards to the shell, and quotes everything else. */
function quoteGlob(glob: string): string {
  const bracket = (inside: string): string =>
    inside.replace(/^([!^]?)([^]*)/, (_, not: string, members: string) => not + members.replace(/[^-]+/g, quote));
  return glob.replace(
    /([*?])|\[([!^]?[^][^\]]*)\]|\\([^])|[^*?[\\]+|[^]/gu,
    (text, wildcard?: string, members?: string, escaped?: string) =>
      wildcard ?? (members === undefined ? quote(escaped ?? text) : `[${bracket(members)}]`),
  );
}

function anyOf(tests: string[]): string {
  return tests.length > 1 ? `\\( ${tests.join(' -o ')} \\)` : (tests[0] ?? '');
}

function since(field: 'm' | 'c', time: string): string {
  const age = ageMs(time);
  if (age === undefined) return `-newer${field}t ${quote(time)}`;
  return age % DAY_MS ? `-${field}min -${age / 60_000}` : `-${field}time -${age / DAY_MS}`;
}

function ownership({
  owner,
  group,
  perm,
}: {
  owner?: string | number;
  group?: string | number;
  perm?: Perm;
}): string[] {
  return [
    owner !== undefined && `-user ${quote(String(owner))}`,
    group !== undefined && `-group ${quote(String(group))}`,
    perm && `-perm ${quote({ exact: '', all: '-', any: '/' }[perm.match ?? 'exact'] + perm.mode)}`,
  ].filter((test) => typeof test === 'string');
}

function typeTest({ type, perm, minSize, maxSize, content, hash, follow }: Query): string {
  if (content || hash || follow) return '-type f';
  if (type) return { file: '-type f', directory: '-type d', symlink: '-type l', any: '' }[type];
  return perm || minSize !== undefined || maxSize !== undefined ? '-type f' : anyOf(['-type f', '-type l']);
}

function findCommand(query: Query, starts: string): string {
  const { type, maxDepth, exclude, names, modifiedAfter, modifiedBefore, changedAfter, minSize, maxSize } = query;
  const named = (globs: string[]): string =>
    anyOf(globs.map((glob) => `${query.caseSensitive ? '-name' : '-iname'} ${quote(glob)}`));
  const words = [
    `find -H ${starts}`,
    (type === 'directory' || type === 'any') && '-mindepth 1',
    maxDepth && `-maxdepth ${maxDepth}`,
    exclude && `${named(exclude)} -prune -o`,
    typeTest(query),
    names && named(names),
    modifiedAfter && since('m', modifiedAfter),
    modifiedBefore && `! ${since('m', modifiedBefore)}`,
    changedAfter && since('c', changedAfter),
    minSize && `-size +${minSize - 1}c`,
    maxSize !== undefined && `-size -${maxSize + 1}c`,
    query.empty !== undefined && (query.empty ? '-empty' : '! -empty'),
    ...ownership(query),
    ...ownership(query.not ?? {}).map((test) => `! ${test}`),
  ];
  return words.filter(Boolean).join(' ');
}

function grepCommand({ pattern, regex, without }: Content, flags: string, caseSensitive?: boolean): string {
  const asRegex = (text: string): string => (regex ? `(?:${text})` : text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const expression = without ? `^(?!.*${asRegex(without)}).*${asRegex(pattern)}` : pattern;
  return `grep -${flags}${caseSensitive ? '' : 'i'}${regex || without ? 'P' : 'F'} -e ${quote(expression)}`;
}

function output(query: Query): string {
  const { content, caseSensitive, sort, hash, follow, totals } = query;
  if (follow) {
    const filter = content ? ` | ${grepCommand(content, 'a', caseSensitive)}` : '';
    return ` -exec tail -qFn0 {} +${filter}`;
  }
  if (totals) return ' -print0 | du -ch --files0-from=- | tail -n 1';
  if (content && !sort && !hash) {
    const flags = content.absent ? 'aL' : content.count ? 'acH' : 'anH';
    const context = content.context && flags === 'anH' ? ` -C ${content.context}` : '';
    return ` -exec ${grepCommand(content, flags, caseSensitive)}${context} {} +`;
  }
  const holds = content
    ? `${content.absent ? ' !' : ''} -exec ${grepCommand(content, 'aq', caseSensitive)} {} \\;`
    : '';
  if (sort) {
    const key = sort === 'largest' || sort === 'smallest' ? '%s' : '%T@';
    const order = sort === 'largest' || sort === 'newest' ? '-rn' : '-n';
    return `${holds} -printf '${key}\\t%p\\n' | sort ${order} | head -n ${query.limit ?? DEFAULTS.sortedHits}`;
  }
  if (hash) return `${holds} -exec sha256sum {} +`;
  return query.exclude ? ' -print' : '';
}

/** What one would run on each host instead. `roots` stand in for a query without paths. */
export function shellLine(query: Query, roots: readonly string[]): string {
  const starts = (query.paths?.map(quoteGlob) ?? roots.map(quote)).join(' ') || '"${ROOT:?}"';
  const setUp = query.paths?.some((path) => path.split('/').includes('**')) ? 'shopt -s globstar dotglob; ' : '';
  const { totals } = query;
  const unfiltered = findCommand(query, '') === findCommand({}, '');
  if (totals && unfiltered) {
    return `${setUp}du -hD --max-depth=${totals.by === 'host' ? 0 : (totals.depth ?? 1)} ${starts}`;
  }
  return setUp + findCommand(query, starts) + output(query);
}

/** Whether the query holds a condition that find and grep cannot express. */
export function beyondShell({ content }: Query): boolean {
  return Boolean(content?.since ?? content?.until ?? content?.encoding);
}
