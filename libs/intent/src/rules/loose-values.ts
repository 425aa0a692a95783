import { contentOf } from './line-patterns';
import { Refusal, type Clause, type Cue, type ValueList } from './meaning';
import { globsOfPart } from './name-globs';

const TEXT_LIKE = /[ =:(]|^[A-Z_]{3,}$|^OOM|^[A-Z]+-\d+$|[a-z](?:Exception|Error)$|^\d+(?:\.\d+){3}$/;
/** Unlike an ordinary word, which is more likely to be one that the vocabulary lacks. */
const MARKED = /^[^-].*[^a-z\s\p{Script=Han}]|^[A-Z]/u;

function roleOf({ items }: ValueList, cue: Cue | undefined, others: Clause[]): 'name' | 'text' | undefined {
  const every = (pattern: RegExp): boolean => items.every(({ text }) => pattern.test(text));
  const isQuoted = items.every(({ quoted }) => quoted);
  const isMarked = isQuoted || every(MARKED);
  const has = (test: (clause: Clause) => unknown): boolean => others.some(test);
  const hasFiles = has(({ noun }) => noun === 'file' || noun === 'regular');

  if (has(({ cue: other, fields, content }) => other === 'grep' || other === 'lines' || fields?.follow || content))
    return 'text';
  // "readme, Readme, README" spells one name in several ways.
  if (items.length > 1 && new Set(items.map(({ text }) => text.toLowerCase())).size === 1 && cue === 'find')
    return 'name';
  if (has(({ name }) => name))
    return cue === 'search' || isQuoted || (cue ? isMarked : every(TEXT_LIKE)) ? 'text' : undefined;
  if (cue && has(({ noun }) => noun === 'directory')) return 'name';
  // Nobody reads a whole system to find one word.
  if (cue && !hasFiles && !every(TEXT_LIKE) && every(/^[\w.-]+$/) && has(({ fields }) => fields?.paths?.join() === '/'))
    return 'name';
  if (!isMarked) return undefined;
  if (every(TEXT_LIKE) || has((other) => other.cue === 'count') || (cue === 'search' && hasFiles)) return 'text';
  if (every(/\.[a-z]\w*$/i)) return every(/\.(?:com|net|org|io|cn|internal)$/) ? 'text' : 'name';
  if (cue === 'search') return 'text';
  if (!isQuoted && every(/^[a-z]\w*$/) && has(({ fields }) => fields?.minSize ?? fields?.maxSize)) return 'name';
  return isQuoted && (hasFiles || (cue === 'find' && !every(/\p{Script=Han}/u)))
    ? 'name'
    : isQuoted && !cue
      ? 'text'
      : undefined;
}

/** Decides whether a bare value is a name or text to look for, where the rest of the request shows which. */
export function placeLoose(clause: Clause, clauses: Clause[]): Clause {
  const { loose, cue, text } = clause;
  if (!loose) return clause;
  const others = clauses.filter((other) => other !== clause);
  const shown = loose.items.map((item) => item.text).join(', ');
  if (/^(?:\.{1,2}|~\w*)\//.test(shown)) throw new Refusal('relative-path', shown);
  if (loose.both || others.some(({ content }) => content?.pattern)) throw new Refusal('unknown', shown);
  const role = roleOf(loose, cue, others);
  if (role === 'text') return { text, content: contentOf(loose, false) };
  const name = role && globsOfPart('whole', loose.items, false);
  if (!name) throw new Refusal(shown.startsWith('-') ? 'unknown' : 'name-or-text', shown);
  return { text, name };
}

/** In "search *.xml for log4j.properties" the files are already named, so the second name is text. */
export function placeSecondName(clause: Clause, at: number, clauses: Clause[]): Clause {
  const { name, text } = clause;
  const earlier = clauses.slice(0, at);
  const isBare =
    name?.part === 'whole' && name.globs.join() === text.replace(/^["'`“‘]|["'`”’]$/g, '') && !/[*?]/.test(text);
  const lead = earlier.findLast((other) => !/^(?:一?下|the)$/.test(other.text));
  const isSought = lead?.cue === 'search' || (lead?.text === 'for' && earlier.some(({ cue }) => cue === 'search'));
  return isBare && isSought && earlier.some((other) => other.name)
    ? { text, content: { pattern: name.globs.join() } }
    : clause;
}
