import { Autocomplete } from '@base-ui/react/autocomplete';
import { selectHosts, type HostInfo } from '@fleetfind/contracts';
import { Server, Tag } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHosts } from '../fleet/use-hosts';
import { useMessage } from '../i18n/use-message';
import { Field } from '../ui/field';
import { applyEdits } from './edits';
import { FIELDS } from './fields';
import { completeHosts, type HostCompletion } from './host-completions';
import { useStrings } from './strings';

interface HostPickerProps {
  label: string;
  text: string;
  error?: string;
  className?: string;
  onChange: (text: string) => void;
}

export function HostPicker({ text, onChange, ...field }: HostPickerProps): ReactNode {
  const t = useStrings();
  const describe = useMessage();
  const hosts = useHosts().data?.hosts;
  const completions = completeHosts(text, hosts ?? []);

  const describeSelection = (known: HostInfo[]): string => {
    try {
      const names = selectHosts(known, applyEdits({}, { hosts: text }).query.hosts).map(({ name }) => name);
      return t('matchingHosts', { count: names.length, names: names.slice(0, 4).join(', ') + (names[4] ? ', …' : '') });
    } catch (error) {
      return describe(error);
    }
  };

  return (
    <Field {...field} hint={hosts && describeSelection(hosts)}>
      <Autocomplete.Root
        mode="none"
        openOnInputClick
        items={completions}
        value={text}
        onValueChange={(value, { reason }) => reason !== 'escape-key' && onChange(value)}
        itemToStringValue={({ value }: HostCompletion) => value}
      >
        <Autocomplete.Input placeholder={FIELDS.hosts.example} spellCheck={false} className="control font-mono" />
        <Autocomplete.Portal>
          <Autocomplete.Positioner sideOffset={4} align="start">
            <Autocomplete.Popup className="floating w-(--anchor-width) rounded-lg data-empty:hidden">
              <Autocomplete.List aria-label={field.label} className="max-h-56 overflow-y-auto p-1">
                {(completion: HostCompletion) => (
                  <Autocomplete.Item
                    key={completion.term}
                    value={completion}
                    className="flex h-7 cursor-default items-center gap-2 rounded-md px-2 text-xs text-muted data-highlighted:bg-hover"
                  >
                    {completion.term.includes('=') ? <Tag className="size-3.5" /> : <Server className="size-3.5" />}
                    <span className="flex-1 truncate font-mono text-ink">{completion.term}</span>
                    {completion.term.includes('=') && t('hostCount', { count: completion.hosts })}
                    {completion.offline && t('offline')}
                  </Autocomplete.Item>
                )}
              </Autocomplete.List>
            </Autocomplete.Popup>
          </Autocomplete.Positioner>
        </Autocomplete.Portal>
      </Autocomplete.Root>
    </Field>
  );
}
