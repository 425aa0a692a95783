import { Popover } from '@base-ui/react/popover';
import type { Query } from '@fleetfind/contracts';
import { Play, SlidersHorizontal, X } from 'lucide-react';
import { memo, useRef, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Contained } from '../app/contained';
import { Button } from '../ui/button';
import { applyEdits, removalOf } from './edits';
import type { FieldKey } from './fields';
import { ChipForm, QueryForm } from './lazy-forms';
import { CHIP, ChipText, useChips } from './query-chips';
import { useStrings } from './strings';

/** The query that ran, as chips. Edits are a draft until they are run, as a new turn. */
export const EditableQuery = memo(function EditableQuery(props: {
  query: Query;
  run: (query: Query) => void;
}): ReactNode {
  const t = useStrings();
  const [draft, setDraft] = useState<Query>();
  const [open, setOpen] = useState<FieldKey | 'form'>();
  const runButton = useRef<HTMLButtonElement>(null);
  const conditions = useRef<HTMLFieldSetElement>(null);
  const query = draft ?? props.query;
  const chips = useChips(query);
  const apply = (edited?: Query): void => {
    setDraft(edited);
    setOpen(undefined);
  };
  const run = (edited: Query): void => {
    // From within this turn the focus goes on to the new one, once a closing popup has handed it back.
    flushSync(() => apply(undefined));
    conditions.current?.closest('article')?.focus({ preventScroll: true });
    queueMicrotask(() => props.run(edited));
  };
  return (
    <fieldset
      ref={conditions}
      aria-label={t('conditions')}
      className="flex min-w-0 flex-1 flex-wrap items-center gap-1.5"
    >
      {!chips.length && <span className="text-sm text-muted">{t('everything')}</span>}
      {chips.map(({ key, label, value }) => (
        <span key={key} className={CHIP}>
          <Popover.Root
            open={open === key}
            onOpenChange={(opened) => setOpen((now) => (opened ? key : now === key ? undefined : now))}
          >
            <Popover.Trigger
              aria-label={t('edit', { field: label, value: value || t('yes') })}
              title={value}
              className="flex h-full min-w-0 items-center rounded-l-[5px] pr-1 pl-2 hover:bg-hover"
            >
              <ChipText label={label} value={value} />
            </Popover.Trigger>
            {/* Outside the popup, which must open with its field in it to give that the focus. */}
            <Contained waiting={null}>
              <Popover.Portal>
                <Popover.Positioner sideOffset={6} align="start" collisionPadding={12}>
                  <Popover.Popup aria-label={label} className="floating w-80 p-3">
                    <ChipForm query={query} field={key} onApply={apply} onRun={run} />
                  </Popover.Popup>
                </Popover.Positioner>
              </Popover.Portal>
            </Contained>
          </Popover.Root>
          <button
            type="button"
            aria-label={t('remove', { field: label })}
            className="grid h-full w-5 shrink-0 place-items-center rounded-r-[5px] text-muted hover:bg-hover hover:text-ink"
            onClick={() => {
              flushSync(() => apply(applyEdits(query, removalOf(key)).query));
              runButton.current?.focus();
            }}
          >
            <X className="size-3" />
          </button>
        </span>
      ))}
      <Button size="sm" variant="ghost" icon={SlidersHorizontal} className="h-6!" onClick={() => setOpen('form')}>
        <span className="max-sm:sr-only">{t('allFields')}</span>
      </Button>
      {draft && (
        <>
          <Button size="sm" variant="primary" ref={runButton} icon={Play} className="h-6!" onClick={() => run(draft)}>
            {t('runEdited')}
          </Button>
          <Button size="sm" variant="ghost" className="h-6!" onClick={() => apply(undefined)}>
            {t('reset')}
          </Button>
        </>
      )}
      <Contained waiting={null}>
        {open === 'form' && <QueryForm query={query} onRun={run} onClose={() => setOpen(undefined)} />}
      </Contained>
    </fieldset>
  );
});
