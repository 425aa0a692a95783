import { NumberField } from '@base-ui/react/number-field';
import { LIMITS, type HostInfo } from '@fleetfind/contracts';
import { Minus, Plus } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { localMessage } from '../i18n/use-message';
import { api } from '../session/api';
import { toast } from '../ui/toast';
import { useStrings } from './strings';

const STEP = 'grid size-6 place-items-center text-muted hover:bg-hover hover:text-ink data-disabled:opacity-40';

export function ConcurrencyControl({ host, reload }: { host: HostInfo; reload: () => Promise<unknown> }): ReactNode {
  const t = useStrings();
  const [typed, setTyped] = useState<number | null>();
  // One change after another, so that quick clicks cannot overtake each other.
  const saving = useRef<Promise<unknown>>(Promise.resolve());
  const save = (concurrency: number | null): void => {
    saving.current = saving.current
      .then(() => (concurrency === null ? undefined : api.changeHost(host.name, { concurrency }).then(reload)))
      .catch((error: unknown) => toast(localMessage(error), 'bad'))
      .then(() => setTyped((now) => (now === concurrency ? undefined : now)));
  };
  return (
    <NumberField.Root
      min={1}
      max={LIMITS.concurrency}
      value={typed === undefined ? host.concurrency : typed}
      onValueChange={setTyped}
      onValueCommitted={save}
    >
      <NumberField.Group className="flex w-fit overflow-hidden rounded-md border">
        <NumberField.Decrement aria-label={t('fewer', { host: host.name })} className={STEP}>
          <Minus className="size-3" />
        </NumberField.Decrement>
        <NumberField.Input
          aria-label={t('concurrencyOf', { host: host.name })}
          className="w-8 border-x text-center text-xs tabular-nums"
        />
        <NumberField.Increment aria-label={t('more', { host: host.name })} className={STEP}>
          <Plus className="size-3" />
        </NumberField.Increment>
      </NumberField.Group>
    </NumberField.Root>
  );
}
