import type { Labels } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { Field, Input } from '../ui/field';
import { labelTexts } from './label-texts';
import { useStrings } from './strings';

/** A field for labels as text. `read` throws what is wrong with it. */
export function useLabelsField(initial: Labels): { field: ReactNode; read: () => Labels } {
  const t = useStrings();
  const [typed, setTyped] = useState(labelTexts(initial).join(' '));
  const read = (): Labels => {
    const labels = new Map<string, string>();
    const pairs = typed
      .normalize('NFKC')
      .split('=')
      .map((part) => part.trim())
      .join('=');
    for (const text of pairs.split(/[\s,;、]+/).filter(Boolean)) {
      const [key, value, ...rest] = text.split('=');
      if (!key || !value || rest.length) throw new Error(t('badLabel', { text }));
      if (labels.has(key)) throw new Error(t('repeatedLabel', { key }));
      labels.set(key, value);
    }
    return Object.fromEntries(labels);
  };
  const field = (
    <Field label={t('labels')} hint={t('labelsHint')}>
      <Input value={typed} onChange={(event) => setTyped(event.target.value)} className="font-mono" />
    </Field>
  );
  return { field, read };
}
