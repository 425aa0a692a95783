import type { NewToken, TokenRequest, UserInfo } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { api } from '../session/api';
import { Button } from '../ui/button';
import { CopyBlock } from '../ui/copy';
import { Dialog, FormDialog } from '../ui/dialog';
import { Field, Input, Select } from '../ui/field';
import { draftOf, grantFrom, GrantFields } from './grant-fields';
import { useStrings } from './strings';

const LIFE_DAYS = [7, 30, 90, 365];

interface TokenFormProps {
  /** Fixes the owner, and offers their account's rights. */
  user?: UserInfo;
  onCreated: (token: NewToken) => void;
  onClose: () => void;
}

export function TokenForm({ user, onCreated, onClose }: TokenFormProps): ReactNode {
  const t = useStrings();
  const [name, setName] = useState(user?.name ?? '');
  const [label, setLabel] = useState('');
  const [draft, setDraft] = useState(draftOf(user));
  const [days, setDays] = useState(0);

  const submit = async (): Promise<void> => {
    const terms = { label: label.trim() || undefined, ttlSeconds: days * 86_400 || undefined };
    const request: TokenRequest = { name, ...grantFrom(draft), ...terms };
    onCreated(await api.request<NewToken>('POST', '/api/tokens', request));
  };

  return (
    <FormDialog
      title={user ? t('newTokenFor', { name }) : t('newToken')}
      submitLabel={t('create')}
      onSubmit={submit}
      onClose={onClose}
    >
      {!user && (
        <Field label={t('user')} hint={t('userHint')}>
          <Input required autoComplete="off" value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
      )}
      <div className="grid grid-cols-[1fr_9rem] gap-3">
        <Field label={t('label')}>
          <Input maxLength={100} value={label} onChange={({ target }) => setLabel(target.value)} />
        </Field>
        <Field label={t('expires')}>
          <Select value={days} onChange={({ target }) => setDays(Number(target.value))}>
            <option value={0}>{t('never')}</option>
            {LIFE_DAYS.map((option) => (
              <option key={option} value={option}>
                {t('inDays', { days: option })}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      <GrantFields draft={draft} onChange={setDraft} />
    </FormDialog>
  );
}

export function TokenSecret({ token, onClose }: { token: NewToken; onClose: () => void }): ReactNode {
  const t = useStrings();
  const done = (
    <Button variant="primary" onClick={onClose}>
      {t('done')}
    </Button>
  );
  return (
    <Dialog title={t('tokenReady', { name: token.name })} description={t('shownOnce')} footer={done} onClose={onClose}>
      <CopyBlock text={token.token} label={t('copyToken')} />
    </Dialog>
  );
}
