/**
 * The notation of the grammar. `NAME` is a class of words from the vocabulary and `size` is a term that other
 * productions define. `?`, `*`, `+`, `|` and parentheses are as in a regex; `&X` and `!X` look ahead.
 * `&START` holds at the start and after punctuation, and `&END` at the end.
 * Small words of class GLUE ("the", "that is", "的") may stand between any two symbols.
 */

/** One way to read the atoms from some position up to `end`. */
export interface Reading {
  symbol: string;
  end: number;
  cost: number;
  value: unknown;
  /** How a term was matched. One that was read straight from the atoms has only the place where it starts. */
  trail?: Trail;
}

export const NONE: readonly Reading[] = [];

/** A term or a class of words. Its `slot` indexes a chart's cells, which is far quicker than its name would be. */
export interface GrammarSymbol {
  name: string;
  slot: number;
  isTerm: boolean;
}

const SYMBOLS = new Map<string, GrammarSymbol>();

export function symbolNamed(name: string): GrammarSymbol {
  const known = SYMBOLS.get(name) ?? { name, slot: SYMBOLS.size, isTerm: /^[a-z]/.test(name) };
  if (known.slot === SYMBOLS.size) SYMBOLS.set(name, known);
  return known;
}

export const symbolCount = (): number => SYMBOLS.size;

export interface Source {
  read(symbol: GrammarSymbol, at: number): readonly Reading[];
}

/** A partial match: where it stands, and the readings that it took, last first. */
export interface Trail {
  at: number;
  cost: number;
  taken?: Reading;
  before?: Trail;
}

/** Every trail has the same fields, which keeps the matcher's code monomorphic. */
export const startAt = (at: number, cost: number): Trail => ({ at, cost, taken: undefined, before: undefined });

export type Pattern = (source: Source, trail: Trail, found: Trail[]) => void;

const MAX_GLUE = 5;
/** A longer list is read as several, which keeps the work in proportion to the request. */
const MAX_REPEATED_ATOMS = 32;
const GLUE_COST = 0.01;

const GLUE = symbolNamed('GLUE');

function symbol(name: string): Pattern {
  const wanted = symbolNamed(name);
  return (source, trail, found) => {
    let at: number | undefined = trail.at;
    for (let skipped = 0; at !== undefined && skipped <= MAX_GLUE; skipped++) {
      for (const taken of source.read(wanted, at)) {
        found.push({ at: taken.end, cost: trail.cost + taken.cost + skipped * GLUE_COST, taken, before: trail });
      }
      at = trail.taken ? source.read(GLUE, at).at(-1)?.end : undefined;
    }
  };
}

function sequence(parts: Pattern[]): Pattern {
  return (source, trail, found) => {
    let trails = [trail];
    for (const part of parts) {
      const next: Trail[] = [];
      for (const each of trails) part(source, each, next);
      if (next.length === 0) return;
      trails = next;
    }
    for (const each of trails) found.push(each);
  };
}

/** Keeps one trail for each position, so that ambiguous words cannot multiply them. */
function repeated(part: Pattern): Pattern {
  return (source, trail, found) => {
    const queue = [trail];
    for (let from = queue.shift(); from && from.at <= trail.at + MAX_REPEATED_ATOMS; from = queue.shift()) {
      found.push(from);
      const next: Trail[] = [];
      part(source, from, next);
      for (const each of next) {
        const rival = queue.findIndex(({ at }) => at >= each.at);
        const other = queue[rival];
        if (!other) queue.push(each);
        else if (other.at > each.at) queue.splice(rival, 0, each);
        else if (each.cost < other.cost) queue[rival] = each;
      }
    }
  };
}

function optional(part: Pattern): Pattern {
  return (source, trail, found) => {
    found.push(trail);
    part(source, trail, found);
  };
}

function lookahead(part: Pattern, wanted: boolean): Pattern {
  return (source, trail, found) => {
    const ahead: Trail[] = [];
    part(source, trail, ahead);
    if (ahead.length > 0 === wanted) found.push(trail);
  };
}

/** The symbols that a match must begin with one of: those that the pattern asks for when it is given nothing. */
export function firstSymbolsOf(pattern: Pattern): Set<GrammarSymbol> {
  const asked = new Set<GrammarSymbol>();
  const read = (wanted: GrammarSymbol): readonly Reading[] => {
    asked.add(wanted);
    return NONE;
  };
  pattern({ read }, startAt(0, 0), []);
  return asked;
}

export function compile(notation: string): Pattern {
  const tokens: string[] = notation.match(/\w+|\S/g) ?? [];
  const take = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());

  function element(): Pattern {
    if (take('&')) return lookahead(element(), true);
    if (take('!')) return lookahead(element(), false);
    const part = take('(') ? choice() : symbol(tokens.shift() ?? '');
    if (take('?')) return optional(part);
    if (take('*')) return repeated(part);
    return take('+') ? sequence([part, repeated(part)]) : part;
  }

  function choice(): Pattern {
    const options: Pattern[] = [];
    do {
      const parts: Pattern[] = [];
      while (tokens[0] && tokens[0] !== '|' && tokens[0] !== ')') parts.push(element());
      options.push(parts.length === 1 && parts[0] ? parts[0] : sequence(parts));
    } while (take('|'));
    take(')');
    return (source, trail, found) => {
      for (const option of options) option(source, trail, found);
    };
  }

  return choice();
}
