import { Refusal, type NameTest, type Value } from './meaning';
import { FILE_KINDS } from './vocabulary/file-kinds';

const listed = (wordClass: string): Set<string> => new Set(String(FILE_KINDS[wordClass]).toLowerCase().split(/,\s+/));
const EXTENSIONS = listed('EXTENSION');
const FILENAMES = listed('FILENAME');

/** Whether text can only be a file's name: a glob, an ending, or a name with an ending. */
export function isFileName(text: string): boolean {
  if (/[/\\^$|()=]/.test(text)) return false;
  if (FILENAMES.has(text.toLowerCase()) || /[*?]|^\.\w/.test(text)) return !text.includes(' ') || text.includes('*');
  const ending = /\.([a-z][a-z\d]*)(?:[.-]\d+)*$/i.exec(text)?.[1]?.toLowerCase() ?? '';
  return (
    EXTENSIONS.has(ending) ||
    (/^(?:[a-z]{1,3}|service|index|list|rules|local)$/.test(ending) && !/^(?:com|net|org|io|cn)$/.test(ending))
  );
}

/** Whether a glob is `*.ext` for an ending that files have, and directories do not. */
export const isKnownEnding = (glob: string): boolean => glob.startsWith('*.') && EXTENSIONS.has(glob.slice(2));

/** A name as given; `.log` is an ending, but `.bashrc` is a name. */
export function globOfValue(text: string): NameTest {
  if (/^\.[\w.+-]+$/.test(text) && !FILENAMES.has(text.toLowerCase())) return { part: 'suffix', globs: [`*${text}`] };
  const alternatives = /^([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)$/.exec(text);
  const globs = alternatives?.[2]?.split(',').map((each) => `${alternatives[1]}${each}${alternatives[3]}`) ?? [text];
  if (/^\*[^*]+$/.test(text)) return { part: 'suffix', globs };
  if (/^[^*]+\*$/.test(text)) return { part: 'prefix', globs };
  return { part: /^\*[^*]+\*$/.test(text) ? 'middle' : 'whole', globs };
}

const tidy = (glob: string): string => glob.replace(/\*+/g, '*');

export function globsOfPart(
  part: Exclude<NameTest['part'], 'kind'> | 'extension',
  values: Value[],
  both: boolean,
): NameTest | undefined {
  const texts = values.map(({ text }) => (part === 'whole' ? text.trim() : text));
  if (texts.some((text) => text.includes('/'))) return undefined;
  const each = (glob: (text: string) => string): string[] => texts.map((text) => tidy(glob(text)));
  if (part === 'prefix' && texts.some((text) => /^\w-\w$/.test(text))) return undefined;
  if (part === 'prefix') return { part, globs: each((text) => `${text}*`) };
  if (part === 'suffix') return { part, globs: each((text) => `*${text}`) };
  if (part === 'extension') return { part: 'suffix', globs: each((text) => `*.${text.replace(/^\*?\.?/, '')}`) };
  if (part === 'middle' && !texts.every((text) => text.includes('*'))) {
    if (!both) return { part, globs: each((text) => (text.includes('*') ? text : `*${text}*`)) };
    return texts.length > 2
      ? undefined
      : { part, globs: [texts, texts.toReversed()].map((pair) => `*${pair.join('*')}*`) };
  }
  // After "named", a leading dot is part of the name, unless a well-known ending follows it.
  const tests = texts.map((text): NameTest =>
    /^\.\w+$/.test(text) && !EXTENSIONS.has(text.slice(1)) ? { part, globs: [text] } : globOfValue(text),
  );
  return tests.length === 1 ? tests[0] : { part, globs: tests.flatMap(({ globs }) => globs) };
}

/** For a prefix or a middle part only. */
const matchesGlob = (name: string, glob: string): boolean =>
  glob.startsWith('*') ? name.includes(glob.slice(1, -1)) : name.startsWith(glob.slice(0, -1));

const joinAll = (left: string[], right: string[]): string[] =>
  left.flatMap((one) => right.map((other) => tidy(`${one}*${other}`)));

/** The globs that pass all the tests: "starts with a", "has b" and "ends in c" make a*b*c. */
export function namesOf(tests: NameTest[], text: string): string[] | undefined {
  const of = (part: NameTest['part']): string[][] => {
    const lists = tests.filter((test) => test.part === part).map(({ globs }) => [...new Set(globs)]);
    return [...new Map(lists.map((globs) => [globs.join('/'), globs])).values()];
  };
  const [wholes, prefixes, middles, suffixes, kinds] = [
    of('whole'),
    of('prefix'),
    of('middle'),
    of('suffix'),
    of('kind'),
  ];
  const stated = prefixes.length + middles.length + suffixes.length;
  const [whole] = wholes;
  if (wholes.length > 1 || prefixes.length > 1 || suffixes.length > 1 || middles.length > 2)
    throw new Refusal('conflict', text);
  if (!suffixes[0] && !whole && kinds.length > 1) throw new Refusal('conflict', text);
  const ending = suffixes[0] ?? kinds[0];
  if (whole) {
    const endsSo = (name: string): boolean => ending?.some((glob) => name.endsWith(glob.slice(1))) ?? true;
    const isImplied = (globs: string[]): boolean =>
      whole.every((name) => globs.some((glob) => matchesGlob(name, glob)));
    if (![...prefixes, ...middles].every(isImplied)) throw new Refusal('conflict', text);
    return whole.flatMap((name) => {
      if (endsSo(name) || (!suffixes[0] && /[._]/.test(name))) return name;
      if (name.includes('.')) throw new Refusal('conflict', text);
      return [...(suffixes[0] ? [] : [name]), ...(ending ?? []).map((glob) => name + glob.slice(1))];
    });
  }
  if (stated === 0) return ending;
  if (ending?.some((glob) => !glob.startsWith('*')) && stated > suffixes.length) throw new Refusal('conflict', text);
  const [one, other] = middles;
  const middle = one && other ? [...joinAll(one, other), ...joinAll(other, one)] : one;
  return [prefixes[0], middle, ending].filter((globs) => globs !== undefined).reduce(joinAll);
}
