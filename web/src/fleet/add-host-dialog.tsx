import type { HostInfo, JoinToken } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { api } from '../session/api';
import { Button } from '../ui/button';
import { CopyBlock } from '../ui/copy';
import { Dialog } from '../ui/dialog';
import { Field, Input, Select } from '../ui/field';
import { ErrorNotice, Notice } from '../ui/notice';
import { useAction } from '../ui/use-action';
import { useLabelsField } from './labels-field';
import { useStrings } from './strings';

const LIFETIMES = [
  ['hour', 3_600],
  ['day', 86_400],
  ['week', 604_800],
] as const;

export function AddHostDialog({ hosts, onClose }: { hosts: HostInfo[]; onClose: () => void }): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const labels = useLabelsField({});
  const [lifetime, setLifetime] = useState('3600');
  const [uses, setUses] = useState('');
  const [made, setMade] = useState<JoinToken & { known: Set<string> }>();
  const make = useAction(async () => {
    const request = { ttlSeconds: Number(lifetime), uses: uses ? Number(uses) : undefined, labels: labels.read() };
    setMade({ ...(await api.createJoinToken(request)), known: new Set(hosts.map(({ name }) => name)) });
  });
  const frame = { size: 'md', title: t('addHost'), description: t('addHint'), onClose } as const;

  if (made) {
    const joined = hosts.filter(({ name }) => !made.known.has(name)).map(({ name }) => name);
    return (
      <Dialog {...frame} footer={<Button onClick={onClose}>{t('done')}</Button>}>
        <p className="text-sm">{t('paste', { until: format.dateTime(made.expiresAt) })}</p>
        <CopyBlock text={made.command} label={t('copyLine')} />
        <Notice tone={joined.length ? 'good' : 'neutral'}>
          {joined.length ? t('joined', { names: joined.join(', ') }) : t('awaiting')}
        </Notice>
      </Dialog>
    );
  }
  const submit = (
    <Button type="submit" variant="primary" disabled={make.busy}>
      {t('makeToken')}
    </Button>
  );
  return (
    <Dialog {...frame} footer={submit} onSubmit={make.run}>
      {labels.field}
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('validFor')}>
          <Select value={lifetime} onChange={(event) => setLifetime(event.target.value)}>
            {LIFETIMES.map(([name, seconds]) => (
              <option key={name} value={seconds}>
                {t(name)}
              </option>
            ))}
          </Select>
        </Field>
        <Field label={t('uses')}>
          <Input
            type="number"
            min={1}
            placeholder={t('anyNumber')}
            value={uses}
            onChange={(event) => setUses(event.target.value)}
          />
        </Field>
      </div>
      <ErrorNotice error={make.error} />
    </Dialog>
  );
}
