import { ageMs, type Query } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { visibleText } from '../ui/visible-text';
import { sizeText } from './field-text';
import { FIELD_KEYS, FIELDS, valueOf, type FieldKey } from './fields';
import { useFieldLabel, useStrings } from './strings';

export interface Chip {
  key: FieldKey;
  label: string;
  /** Empty for a tick, whose label says it all. */
  value: string;
}

const LISTED = 3;
export const CHIP = 'inline-flex h-6 max-w-full items-center rounded-md border bg-sunken text-xs';

export function useChips(query: Query): Chip[] {
  const t = useStrings();
  const label = useFieldLabel();
  const format = useFormat();
  return FIELD_KEYS.flatMap((key) => {
    const value = valueOf(query, key);
    const { kind } = FIELDS[key];
    const chip = (text: string): Chip => ({ key, label: label(key), value: visibleText(text) });
    if (value === undefined) return [];
    if (typeof value === 'boolean') return chip(kind === 'flag' ? '' : t(value ? 'yes' : 'no'));
    if (typeof value === 'number') return chip(kind === 'size' ? sizeText(value) : String(value));
    if (Array.isArray(value)) {
      const first = value.slice(0, LISTED).join(' · ');
      return chip(value.length > LISTED ? t('andMore', { first, count: String(value.length - LISTED) }) : first);
    }
    if (kind === 'time') return chip(ageMs(value) === undefined ? format.exactTime(value) : t('ago', { age: value }));
    return chip(kind === 'choice' ? t('choice', { value }) : value);
  });
}

export function ChipText({ label, value }: Omit<Chip, 'key'>): ReactNode {
  if (!value) return <span className="truncate font-medium">{label}</span>;
  return (
    <>
      <span className="mr-1.5 shrink-0 text-muted">{label}</span>{' '}
      <span className="max-w-96 truncate font-mono font-medium whitespace-pre">{value}</span>
    </>
  );
}

/** A query to read, not to edit. */
export function QueryChips({ query }: { query: Query }): ReactNode {
  const t = useStrings();
  const chips = useChips(query);
  return (
    <span className="flex min-w-0 flex-wrap gap-1.5">
      {chips.map(({ key, label, value }) => (
        <span key={key} title={value} className={`${CHIP} px-2`}>
          <ChipText label={label} value={value} />
        </span>
      ))}
      {!chips.length && <span className="text-sm text-muted">{t('everything')}</span>}
    </span>
  );
}
