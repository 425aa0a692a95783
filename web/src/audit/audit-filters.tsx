import { AUDIT_CATEGORIES, type AuditCategory, type AuditFilter } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { Field, Input, Select } from '../ui/field';
import { useStrings } from './strings';

const PERIOD_DAYS = [1, 7, 30];

export function useCategoryName(): (category: AuditCategory) => string {
  const t = useStrings();
  // An ICU selector cannot hold a hyphen.
  return (category) => t('category', { category: category.replace('-', '') });
}

export function AuditFilters({
  filter,
  onChange,
}: {
  filter: AuditFilter;
  onChange: (filter: AuditFilter) => void;
}): ReactNode {
  const t = useStrings();
  const categoryName = useCategoryName();
  const bind = (
    field: keyof AuditFilter,
  ): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: filter[field] ?? '',
    onChange: ({ target }) => onChange({ ...filter, [field]: target.value || undefined }),
  });
  return (
    <search className="grid grid-cols-2 gap-3 md:grid-cols-[1fr_1fr_1fr_2fr]">
      <Field label={t('kind')}>
        <Select {...bind('category')}>
          <option value="">{t('everyKind')}</option>
          {AUDIT_CATEGORIES.map((category) => (
            <option key={category} value={category}>
              {categoryName(category)}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('period')}>
        <Select {...bind('since')}>
          <option value="">{t('anyTime')}</option>
          <option value="1h">{t('lastHour')}</option>
          {PERIOD_DAYS.map((days) => (
            <option key={days} value={`${days}d`}>
              {t('lastDays', { days })}
            </option>
          ))}
        </Select>
      </Field>
      <Field label={t('user')}>
        <Input type="search" {...bind('actor')} />
      </Field>
      <Field label={t('text')}>
        <Input type="search" placeholder={t('textExample')} {...bind('text')} />
      </Field>
    </search>
  );
}
