import { LIMITS, type ModelList } from '@fleetfind/contracts';
import { ArrowUp, SlidersHorizontal, Square } from 'lucide-react';
import {
  useCallback,
  useEffect,
  useRef,
  useState,
  useSyncExternalStore,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { Contained } from '../app/contained';
import { usePreferences } from '../app/preferences';
import { QueryForm } from '../query/lazy-forms';
import { useApi } from '../session/api';
import type { Turn } from '../turn/turn';
import { Button, IconButton } from '../ui/button';
import { isComposing } from '../ui/is-composing';
import { isTouchScreen } from '../ui/is-touch-screen';
import { ask, stop, useConversation, useDraft } from './conversation';
import { useStrings } from './strings';

/** On a phone, the focus would cover the page with the keyboard. */
const hasKeyboard = (): boolean => !isTouchScreen();

const setText = (text: string): void => useDraft.setState(text);

function useRunning(turns: Turn[]): boolean {
  const subscribe = useCallback(
    (listener: () => void) => {
      const subscriptions = turns.map((turn) => turn.store.subscribe(listener));
      return () => subscriptions.forEach((unsubscribe) => unsubscribe());
    },
    [turns],
  );
  return useSyncExternalStore(subscribe, () => turns.some(({ running }) => running));
}

function ModelPicker(): ReactNode {
  const t = useStrings();
  const models = useApi<ModelList>('/api/models').data?.models ?? [];
  const preferred = usePreferences(({ model }) => model);
  const model = models.find((name) => name === preferred) ?? models[0];
  useEffect(() => useConversation.setState({ model }), [model]);
  if (!model) return null;
  return (
    <select
      aria-label={t('model')}
      value={model}
      onChange={(event) => usePreferences.setState({ model: event.target.value })}
      className="field-sizing-content h-7 min-w-0 rounded-md bg-surface px-1 text-xs font-medium text-muted hover:bg-hover"
    >
      {models.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

export function Composer({ turns, disabled }: { turns: Turn[]; disabled: boolean }): ReactNode {
  const t = useStrings();
  const input = useRef<HTMLTextAreaElement>(null);
  const text = useDraft();
  const [formOpen, setFormOpen] = useState(false);
  const running = useRunning(turns);
  const message = text.trim();
  const tooLong = message.length > LIMITS.messageLength;
  const sendable = message !== '' && !tooLong && !disabled;

  useEffect(() => {
    if (hasKeyboard()) input.current?.focus();
    const focusOnSlash = (event: globalThis.KeyboardEvent): void => {
      if (event.key !== '/' || (event.target as Element).closest('input, textarea, select, [role=dialog]')) return;
      event.preventDefault();
      input.current?.focus();
    };
    addEventListener('keydown', focusOnSlash);
    return () => removeEventListener('keydown', focusOnSlash);
  }, []);

  const send = (): void => {
    if (!sendable) return;
    ask({ message });
    setText('');
    if (!hasKeyboard()) input.current?.blur();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isComposing(event)) return;
    if (event.key === 'Enter' && !event.shiftKey) send();
    else if (event.key === 'ArrowUp' && !text)
      setText(turns.findLast(({ asked }) => asked.message)?.asked.message ?? '');
    else return;
    event.preventDefault();
  };

  return (
    <div className="rounded-2xl border border-line-strong bg-surface p-2 shadow-card transition-shadow has-[textarea:focus]:border-accent has-[textarea:focus]:ring-3 has-[textarea:focus]:ring-accent/15">
      <div className="flex flex-wrap items-end justify-end gap-1">
        <textarea
          ref={input}
          rows={1}
          aria-label={t('request')}
          aria-keyshortcuts="/"
          placeholder={t(matchMedia('(min-width: 40rem)').matches ? 'placeholder' : 'shortPlaceholder')}
          enterKeyHint="search"
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          className="field-sizing-content max-h-40 min-w-0 flex-1 basis-40 resize-none px-2 py-[5px] outline-none placeholder:truncate max-sm:text-[16px]"
        />
        <div className="flex h-8 min-w-0 items-center gap-1">
          <ModelPicker />
          <Button
            size="sm"
            variant="ghost"
            icon={SlidersHorizontal}
            disabled={disabled}
            onClick={() => setFormOpen(true)}
          >
            <span className="max-sm:sr-only">{t('form')}</span>
          </Button>
          {running && (
            <Button
              icon={Square}
              className="rounded-lg [&_svg]:size-3 [&_svg]:fill-current"
              onClick={() => {
                stop(turns);
                // This button is about to go, and the focus would go with it.
                if (hasKeyboard()) input.current?.focus();
              }}
            >
              {t('stop')}
            </Button>
          )}
          {(!running || message) && (
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label={t('send')}
              disabled={!sendable}
              className="rounded-lg"
              onClick={send}
            />
          )}
        </div>
      </div>
      {tooLong && (
        <p role="alert" className="px-2 text-xs text-bad">
          {t('tooLong', { limit: LIMITS.messageLength, length: message.length })}
        </p>
      )}
      <Contained waiting={null}>
        {formOpen && <QueryForm query={{}} onRun={(query) => ask({ query })} onClose={() => setFormOpen(false)} />}
      </Contained>
    </div>
  );
}
