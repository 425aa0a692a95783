import type { Query } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { FieldEditor } from './field-editor';
import type { FieldKey } from './fields';
import { useStrings } from './strings';
import { useEdits } from './use-edits';

interface ChipFormProps {
  query: Query;
  field: FieldKey;
  onApply: (query: Query) => void;
  onRun: (query: Query) => void;
}

export function ChipForm({ query, field, onApply, onRun }: ChipFormProps): ReactNode {
  const t = useStrings();
  const editing = useEdits(query);
  const editor = editing.propsOf(field);
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        editing.finish(onRun);
      }}
    >
      <div className="grid">
        <FieldEditor {...editor} problem={editor.problem ?? editing.problems[0]} explained />
      </div>
      <div className="flex justify-end gap-2">
        <Button size="sm" onClick={() => editing.finish(onApply)}>
          {t('apply')}
        </Button>
        <Button size="sm" variant="primary" type="submit">
          {t('run')}
        </Button>
      </div>
    </form>
  );
}
