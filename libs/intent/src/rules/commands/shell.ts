import { parse } from 'shell-quote';
import { Refusal } from '../meaning';

const DISCARDED_ERRORS = /\s2>\s*(?:\/dev\/null|&1|&-)(?=\s|\||$)/g;
const WRITERS =
  /^(?:rm|rmdir|mv|cp|ln|dd|tee|chmod|chown|chgrp|truncate|shred|unlink|touch|gzip|gunzip|xz|zip|tar|sed|kill)$/;

/** The refusal for a program that a search cannot stand in for. */
export function refuseProgram(words: string[]): Refusal {
  const writes = words.some((word) => WRITERS.test(word.replace(/^\/.*\//, '')));
  return new Refusal(writes ? 'change' : 'inexpressible', words.join(' '));
}

/** The words of each stage of a pipeline, as a shell would pass them, with globs left as they are. */
export function stagesOf(line: string): string[][] {
  const stages: string[][] = [[]];
  const variable = (name: string): undefined => {
    if (name) throw new Refusal('inexpressible', `$${name}`);
  };
  let entries: ReturnType<typeof parse>;
  try {
    entries = parse(line.replace(DISCARDED_ERRORS, ' '), variable);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('unknown', line);
  }
  for (const [index, entry] of entries.entries()) {
    if (typeof entry === 'string') stages.at(-1)?.push(entry);
    else if ('pattern' in entry) stages.at(-1)?.push(entry.pattern);
    else if ('op' in entry && entry.op === '|') stages.push([]);
    else if ('op' in entry) {
      const rest = entries.slice(index + 1).filter((word) => typeof word === 'string');
      throw entry.op.startsWith('>')
        ? new Refusal('change', `${entry.op} ${rest.join(' ')}`)
        : refuseProgram([entry.op, ...rest]);
    }
  }
  return stages;
}

/** A command's starting points. The current directory stands for every root. */
export function startsOf(words: string[]): string[] | undefined {
  if (words.every((word) => word === '.' || word === './')) return undefined;
  return words.map((word) => {
    if (!word.startsWith('/')) throw new Refusal('relative-path', word);
    return word.replace(/(?<=[^/])\/$/, '');
  });
}
