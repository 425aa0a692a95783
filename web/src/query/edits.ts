import { querySchema, type Query } from '@fleetfind/contracts';
import { parseList, parseNumber, parseSize, parseTime, SEPARATORS, sizeText } from './field-text';
import { FIELD_KEYS, FIELDS, LEADING_FIELDS, parentOf, valueOf, type FieldKey, type FieldValue } from './fields';

/** What was typed, by field. Empty text removes a field; the others keep their exact values. */
export type Edits = Partial<Record<FieldKey, string>>;

export type Problem = { key?: FieldKey } & ({ code: 'size' | 'number' | 'time' | 'needed' } | { message: string });

export function textOf(query: Query, key: FieldKey): string {
  const value = valueOf(query, key);
  const { kind } = FIELDS[key];
  if (Array.isArray(value)) return value.join(kind === 'hosts' ? ' ' : '\n');
  return kind === 'size' && typeof value === 'number' ? sizeText(value) : String(value ?? '');
}

function parse(key: FieldKey, typed: string): FieldValue | undefined {
  const { kind } = FIELDS[key];
  // A Chinese keyboard types full-width digits and signs, which mean the same except in a name or a pattern.
  const text = typed.normalize('NFKC').trim();
  switch (kind) {
    case 'pattern':
      return typed;
    case 'paths':
    case 'names':
      return parseList(typed, SEPARATORS[kind]);
    case 'hosts':
      return parseList(text, SEPARATORS.hosts);
    case 'number':
      return parseNumber(text);
    case 'size':
      return parseSize(text);
    case 'time':
      return parseTime(text);
    case 'flag':
    case 'either':
      return text === 'true';
    default:
      return text;
  }
}

function put(target: Record<string, unknown>, [name = '', ...rest]: string[], value: FieldValue): void {
  if (rest.length) put((target[name] ??= {}) as Record<string, unknown>, rest, value);
  else target[name] = value;
}

/** The edited query, which may be run only if there are no problems. */
export function applyEdits(base: Query, edits: Edits): { query: Query; problems: Problem[] } {
  const query: Query = {};
  const problems: Problem[] = [];
  for (const key of FIELD_KEYS) {
    const typed = edits[key];
    const { kind } = FIELDS[key];
    if (typed !== undefined && !(kind === 'pattern' ? typed : typed.trim())) continue;
    const value = typed === undefined ? valueOf(base, key) : parse(key, typed);
    if (value !== undefined) put(query, key.split('.'), value);
    else if (typed !== undefined) problems.push({ key, code: kind as 'size' | 'number' | 'time' });
  }
  for (const { path, message } of querySchema.safeParse(query).error?.issues ?? []) {
    const name = path.filter((step) => typeof step === 'string').join('.');
    const key = FIELD_KEYS.find((key) => key === name);
    if (key && valueOf(query, key) === undefined) problems.push({ key, code: 'needed' });
    else problems.push(key && FIELDS[key].kind === 'time' ? { key, code: 'time' } : { key, message });
  }
  return { query, problems };
}

/** Removing a leading field removes those that depend on it. */
export function removalOf(key: FieldKey): Edits {
  const keys = LEADING_FIELDS.includes(key) ? FIELD_KEYS.filter((other) => other.startsWith(parentOf(key))) : [key];
  return Object.fromEntries(keys.map((removed) => [removed, '']));
}
