import type { Content, Query } from '@fleetfind/contracts';

/** Every value of a Query, by its path. The compiler fails when the Query gains one that is not below. */
export type FieldKey =
  | Exclude<keyof Query, 'content' | 'perm' | 'not' | 'totals'>
  | `content.${keyof Content}`
  | `${'perm' | 'not.perm'}.${keyof NonNullable<Query['perm']>}`
  | `not.${Exclude<keyof NonNullable<Query['not']>, 'perm'>}`
  | `totals.${keyof NonNullable<Query['totals']>}`;

export const GROUPS = ['where', 'content', 'timeAndSize', 'ownership', 'output'] as const;

export interface FieldSpec {
  group: (typeof GROUPS)[number];
  /** `pattern` is text whose spaces count. `flag` is a tick; `either` is yes, no or unset. */
  kind: 'hosts' | 'paths' | 'names' | 'text' | 'pattern' | 'number' | 'size' | 'time' | 'flag' | 'either' | 'choice';
  choices?: readonly string[];
  example?: string;
}

const MATCHES = ['exact', 'all', 'any'];

export const FIELDS: Record<FieldKey, FieldSpec> = {
  hosts: { group: 'where', kind: 'hosts', example: 'web-*  role=db  !web-07' },
  paths: { group: 'where', kind: 'paths', example: '/var/log' },
  names: { group: 'where', kind: 'names', example: '*nginx*.log' },
  exclude: { group: 'where', kind: 'names', example: '.git' },
  type: { group: 'where', kind: 'choice', choices: ['file', 'directory', 'symlink', 'any'] },
  maxDepth: { group: 'where', kind: 'number' },
  caseSensitive: { group: 'where', kind: 'flag' },
  'content.pattern': { group: 'content', kind: 'pattern', example: 'listen 443' },
  'content.without': { group: 'content', kind: 'pattern' },
  'content.since': { group: 'content', kind: 'time', example: '90m' },
  'content.until': { group: 'content', kind: 'time' },
  'content.context': { group: 'content', kind: 'number', example: '0' },
  'content.maxLines': { group: 'content', kind: 'number', example: '20' },
  'content.encoding': { group: 'content', kind: 'text' },
  'content.regex': { group: 'content', kind: 'flag' },
  'content.absent': { group: 'content', kind: 'flag' },
  'content.count': { group: 'content', kind: 'flag' },
  modifiedAfter: { group: 'timeAndSize', kind: 'time', example: '3d' },
  modifiedBefore: { group: 'timeAndSize', kind: 'time', example: '2026-05-01 08:00' },
  changedAfter: { group: 'timeAndSize', kind: 'time', example: '12h' },
  empty: { group: 'timeAndSize', kind: 'either' },
  minSize: { group: 'timeAndSize', kind: 'size', example: '100M' },
  maxSize: { group: 'timeAndSize', kind: 'size', example: '2G' },
  owner: { group: 'ownership', kind: 'text', example: 'root' },
  group: { group: 'ownership', kind: 'text' },
  'perm.mode': { group: 'ownership', kind: 'text', example: '0644' },
  'perm.match': { group: 'ownership', kind: 'choice', choices: MATCHES },
  'not.owner': { group: 'ownership', kind: 'text' },
  'not.group': { group: 'ownership', kind: 'text' },
  'not.perm.mode': { group: 'ownership', kind: 'text' },
  'not.perm.match': { group: 'ownership', kind: 'choice', choices: MATCHES },
  sort: { group: 'output', kind: 'choice', choices: ['largest', 'smallest', 'newest', 'oldest'] },
  limit: { group: 'output', kind: 'number', example: '100000' },
  limitPerHost: { group: 'output', kind: 'number', example: '50' },
  timeoutSeconds: { group: 'output', kind: 'number', example: '30' },
  'totals.by': { group: 'output', kind: 'choice', choices: ['host', 'directory'] },
  'totals.depth': { group: 'output', kind: 'number' },
  hash: { group: 'output', kind: 'flag' },
  follow: { group: 'output', kind: 'flag' },
};

export const FIELD_KEYS = Object.keys(FIELDS) as FieldKey[];

export type FieldValue = string | number | boolean | string[];

export function valueOf(query: Query, key: FieldKey): FieldValue | undefined {
  const step = (value: unknown, name: string): unknown => (value as Record<string, unknown> | undefined)?.[name];
  const value = key.split('.').reduce(step, query) as FieldValue | undefined;
  return value === false && FIELDS[key].kind === 'flag' ? undefined : value;
}

/** The fields without which their neighbours mean nothing. */
export const LEADING_FIELDS: FieldKey[] = ['content.pattern', 'perm.mode', 'not.perm.mode', 'totals.by'];

export function parentOf(key: FieldKey): string {
  return key.slice(0, key.lastIndexOf('.') + 1);
}
