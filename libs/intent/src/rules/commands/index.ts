import type { PlanContext, Query } from '@fleetfind/contracts';
import { Refusal } from '../meaning';
import { onEachFile, planFind } from './find';
import { isGrep, planGrep } from './grep';
import { planLocate } from './locate';
import { refuseProgram, stagesOf } from './shell';

const PROGRAM = /(?<![\w./-])(?:\$ )?(?:sudo )?(find|z?[ef]?grep|rg|[mp]?locate) /;
const QUOTED = /"[^"]*"|'[^']*'/g;
const OPTION = /\s--?[a-zA-Z]/;
/** The "in" of "grep -i timeout in /var/log", which follows the pattern. */
const PLACE_WORD = /(?<=(?:^|\s)[^\s-]\S{0,200}) (?:in|under|across)(?= \/)/;
const HOSTS_AFTER = /\s(?:on|across)\s(?!-)[\w\s,=*.-]{1,200}$/;

/** A command line, and the words around it, which may name hosts. */
export interface Pasted {
  line: string;
  around: string;
}

/** Tells `grep -r x /etc` from a sentence that begins with the same word, such as "grep x in /etc". */
export function pastedCommandIn(message: string): Pasted | undefined {
  const text = message
    .replace(/^`+|`+$/g, '')
    .replaceAll('\\\n', ' ')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\s)[–—](?=[a-z])/g, '-');
  // Masking keeps the offsets, and keeps quoted words from being taken for options.
  const masked = text.replace(QUOTED, (quoted) => 'x'.repeat(quoted.length));
  const found = PROGRAM.exec(masked);
  if (!found) return undefined;
  const after = HOSTS_AFTER.exec(masked);
  const end = after && !OPTION.test(after[0]) ? after.index : text.length;
  const start = found.index + found[0].length;
  const args = masked.slice(start, end).trim();
  const program = found[1] ?? '';
  const isProse =
    /\p{Script=Han}/u.test(args.replace(/\/\S*/g, '')) && program === 'find'
      ? !/^[/.]/.test(args)
      : /^(?:all|the|every|any|files)\s/i.test(args);
  const isPlain = isGrep(program)
    ? /^[^\s\p{Script=Han}]+(?: \/[^\s\p{Script=Han},]*)+$/u.test(args)
    : program !== 'find' && !/\s/.test(args);
  if (isProse || !(OPTION.test(` ${args}`) || isPlain || /\s\|\s/.test(args))) return undefined;
  const before = text.slice(0, found.index).replace(/^ssh |\brun\b|执行|运行|跑/g, ' ');
  const place = isGrep(program) ? PLACE_WORD.exec(masked.slice(start, end)) : null;
  const cut = place ? start + place.index : end;
  const line = `${program} ${text.slice(start, cut)}${text.slice(cut + (place?.[0].length ?? 0), end)}`;
  return { line, around: `${before} ${text.slice(end)}`.trim() };
}

function piped(query: Query, stage: string[]): Query {
  const [program, ...args] = stage;
  if (program === 'xargs') {
    const command = args
      .join('\0')
      .replace(/^(?:(?:-0|-r|-I\0?\{\}|-n\0?\d+)\0)*/, '')
      .split('\0');
    return onEachFile(query, command);
  }
  if (args.length === 0 && /^(?:less|more|cat|sort)$/.test(program ?? '')) return query;
  const first = program === 'head' && !query.content && /^(?:-n ?|-)?(\d*)$/.exec(args.join(' '));
  if (first) return { ...query, limit: Number(first[1] || 10) };
  if (stage.join(' ') === 'wc -l' && query.content && !query.content.absent && !query.content.context) {
    return { ...query, content: { ...query.content, count: true } };
  }
  throw isGrep(program ?? '') ? new Refusal('inexpressible', `| ${stage.join(' ')}`) : refuseProgram(['|', ...stage]);
}

/** The Query that a read-only find, grep or locate command line means. Nothing is run. */
export function planCommand(line: string, context: PlanContext): Query {
  const [[program = '', ...args] = [], ...later] = stagesOf(line);
  const writer = later.find((stage) => !stage.some(isGrep) && refuseProgram(stage).fault === 'change');
  if (writer) throw refuseProgram(writer);
  const query =
    program === 'find' ? planFind(args, context) : isGrep(program) ? planGrep([program, ...args]) : planLocate(args);
  const planned = later.reduce(piped, query);
  return { ...planned, caseSensitive: planned.caseSensitive || undefined };
}
