import type { Query } from '@fleetfind/contracts';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Notice } from '../ui/notice';
import { FieldEditor } from './field-editor';
import { FIELD_KEYS, FIELDS, GROUPS, type FieldKey } from './fields';
import { QueryChips } from './query-chips';
import { useFieldLabel, useStrings } from './strings';
import { useEdits } from './use-edits';

const WIDE: FieldKey[] = ['hosts', 'paths', 'names', 'exclude', 'content.pattern', 'content.without'];

interface QueryFormProps {
  query: Query;
  onRun: (query: Query) => void;
  onClose: () => void;
}

/** Every field of a Query, for a search without words. */
export function QueryForm({ query, onRun, onClose }: QueryFormProps): ReactNode {
  const t = useStrings();
  const label = useFieldLabel();
  const editing = useEdits(query);
  const [problem] = editing.problems;
  const run = (valid: Query): void => {
    onClose();
    onRun(valid);
  };
  const footer = (
    <>
      <div className="min-w-0 flex-1">
        {problem ? (
          <Notice tone="bad">
            {problem.key && `${label(problem.key)}: `}
            {'code' in problem ? t(problem.code) : problem.message}
          </Notice>
        ) : (
          <div className="max-sm:hidden">
            <QueryChips query={editing.readable} />
          </div>
        )}
      </div>
      <Button type="submit" variant="primary" icon={Search}>
        {t('run')}
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title={t('formTitle')}
      description={t('formHint')}
      footer={footer}
      onClose={onClose}
      onSubmit={() => editing.finish(run)}
    >
      {GROUPS.map((group) => (
        <fieldset key={group} className="min-w-0 not-first:mt-1">
          <legend className="mb-2 flex w-full items-center gap-3 text-xs font-semibold text-accent after:flex-1 after:border-t after:border-line">
            {t(group)}
          </legend>
          <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
            {FIELD_KEYS.filter((key) => FIELDS[key].group === group).map((key) => (
              <FieldEditor key={key} {...editing.propsOf(key)} className={WIDE.includes(key) ? 'col-span-2' : ''} />
            ))}
          </div>
        </fieldset>
      ))}
    </Dialog>
  );
}
