import type { KeyboardEvent, ReactNode } from 'react';
import { Checkbox, Field, Input, Select, Textarea } from '../ui/field';
import { isComposing } from '../ui/is-composing';
import type { Problem } from './edits';
import { FIELDS, type FieldKey } from './fields';
import { HostPicker } from './host-picker';
import { useFieldLabel, useStrings } from './strings';

interface FieldEditorProps {
  field: FieldKey;
  text: string;
  problem?: Problem;
  /** Also says how to write the value. */
  explained?: boolean;
  className?: string;
  onChange: (text: string) => void;
}

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** The control for one field of a Query, in the form and behind a chip alike. */
export function FieldEditor({ field, text, problem, explained, className, onChange }: FieldEditorProps): ReactNode {
  const t = useStrings();
  const label = useFieldLabel()(field);
  const { kind, choices, example } = FIELDS[field];
  const frame = { label, className, error: problem && ('code' in problem ? t(problem.code) : problem.message) };
  const control = { value: text, onChange: (event: { target: { value: string } }) => onChange(event.target.value) };
  switch (kind) {
    case 'hosts':
      return <HostPicker {...frame} text={text} onChange={onChange} />;
    case 'flag':
      return (
        <Checkbox
          label={label}
          className="h-8 self-end"
          checked={text === 'true'}
          onChange={(event) => onChange(event.target.checked ? 'true' : '')}
        />
      );
    case 'either':
    case 'choice':
      return (
        <Field {...frame}>
          <Select {...control}>
            <option value="">{t('unset')}</option>
            {(choices ?? ['true', 'false']).map((value) => (
              <option key={value} value={value}>
                {choices ? t('choice', { value }) : t(value === 'true' ? 'yes' : 'no')}
              </option>
            ))}
          </Select>
        </Field>
      );
    case 'paths':
    case 'names':
      return (
        <Field {...frame} hint={explained || field === 'paths' ? t('onePerLine') : undefined}>
          <Textarea
            {...control}
            onKeyDown={submitOnEnter}
            rows={1}
            placeholder={example}
            className="field-sizing-content max-h-32 min-h-8 resize-none py-[5px]! font-mono"
          />
        </Field>
      );
    default:
      return (
        <Field {...frame} hint={explained && kind === 'time' ? t('timeHint') : undefined}>
          <Input {...control} placeholder={example} className="font-mono" />
        </Field>
      );
  }
}
