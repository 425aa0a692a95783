import { Refusal, type Clause } from './meaning';

const HOST_WORDS = /host|server|machine|everywhere|机|节点/i;
const PACKAGE = /\.(?:zip|jar|war|tar|tgz|rar|7z|rpm)\b/;
const RECORDING = /\.(?:mp[34]|mkv|wav)$/;

const hasGlob = ({ name }: Clause, pattern: RegExp): boolean => name?.globs.some((glob) => pattern.test(glob)) ?? false;

/** "Compare /a and /b" sets two files side by side, and a search compares one file across hosts. */
function comparesTwo(clauses: Clause[]): boolean {
  const isPair = ({ text, name, fields }: Clause): boolean =>
    (name?.globs ?? fields?.paths ?? []).length > 1 && /\band\b|[和与跟]/.test(text);
  const spansHosts = ({ text, name, fields, cue }: Clause): boolean =>
    Boolean(fields?.hosts) || cue === 'every-host' || (!name && !fields?.paths && HOST_WORDS.test(text));
  const compares = clauses.some(({ text, fields }) => fields?.hash && !/sum|hash|哈希|校验/i.test(text));
  return compares && !clauses.some(spansHosts) && clauses.some(isPair);
}

/** "On web-01 but not on web-02" asks what one host has and the other lacks. */
function subtractsHosts(clauses: Clause[]): boolean {
  const selectors = clauses.flatMap(({ fields }) => fields?.hosts ?? []);
  const wanted = selectors.filter((selector) => !selector.startsWith('!'));
  const hasIdleException = selectors.some(
    (selector) => selector.startsWith('!') && !wanted.includes(selector.slice(1)),
  );
  const isDenied = clauses.some(({ text, fields }) => fields?.hosts && /^(?:not|不在)/i.test(text));
  return isDenied && hasIdleException && wanted.length > 0 && wanted.every((selector) => /^[\w.-]+$/.test(selector));
}

/** "Class files inside jars" are members of a package. Text "in jars" is not. */
function looksInPackages(clauses: Clause[]): boolean {
  if (clauses.some(({ content, loose }) => content ?? loose)) return false;
  return clauses.some(({ text }, at) => {
    const [before, after] = [clauses[at - 1], clauses[at + 1]];
    const isSought = Boolean(before?.name ?? before?.noun);
    return (
      isSought && /^(?:in|inside|within)$/i.test(text) && after && hasGlob(after, PACKAGE) && !/format/.test(after.text)
    );
  });
}

/** 有 jar 的目录 is about what directories hold, and not about their names. */
function asksForHolders(clauses: Clause[]): boolean {
  return clauses.some(({ text, fields }, at) => {
    const [held, link, holder] = clauses.slice(at + 1);
    if (fields?.exclude) return /^(?:没有?|无)[^名]*的(?:目录|文件夹)$/.test(text);
    return (
      /^(?:含?有|放着|存放)$/.test(text) && held?.name?.isBare && link?.text === '的' && holder?.noun === 'directory'
    );
  });
}

/** "Videos over 10 minutes" is how long they play. */
function givesPlayingTime(clauses: Clause[]): boolean {
  const isLength = ({ time, text }: Clause): boolean =>
    Boolean(time && !time.of) &&
    /^(?=over|under|more|less|超|大于|小于|不到).*(?:min\w*|sec\w*|分钟|秒|\D\d ?(?:hours?|个?小时))$/i.test(text);
  return clauses.some(isLength) && clauses.some((clause) => hasGlob(clause, RECORDING));
}

/** Refuses conditions that each fit a search, but together relate a file to something that no search looks at. */
export function refuseRelations(clauses: Clause[], message: string): void {
  if ([comparesTwo, subtractsHosts, looksInPackages, asksForHolders, givesPlayingTime].some((test) => test(clauses)))
    throw new Refusal('inexpressible', message);
}
