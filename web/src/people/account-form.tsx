import { PASSWORD_LENGTH, type SignInMethods, type UserChange, type UserInfo } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { api, useApi } from '../session/api';
import { FormDialog } from '../ui/dialog';
import { Checkbox, Field, Input } from '../ui/field';
import { draftOf, grantFrom, GrantFields } from './grant-fields';
import { useStrings } from './strings';

export const userPath = (name: string): string => `/api/users/${encodeURIComponent(name)}`;

/** Adds an account or, given `user`, changes one. */
export function AccountForm({ user, onClose }: { user?: UserInfo; onClose: () => void }): ReactNode {
  const t = useStrings();
  const offersOidc = useApi<SignInMethods>('/api/sign-in').data?.oidc;
  const [name, setName] = useState('');
  const [draft, setDraft] = useState(draftOf(user));
  const [password, setPassword] = useState('');
  const [dropPassword, setDropPassword] = useState(false);
  const [oidc, setOidc] = useState(user?.oidc ?? false);

  const submit = (): Promise<void> => {
    const { role, hosts, paths } = grantFrom(draft);
    const account = { role, hosts, paths, oidc, password: password || undefined };
    if (!user) return api.request('POST', '/api/users', { name, ...account });
    const change: UserChange = { ...account, hosts: hosts ?? null, paths: paths ?? null };
    return api.request('PATCH', userPath(user.name), dropPassword ? { ...change, password: null } : change);
  };

  return (
    <FormDialog
      title={user ? t('editUser', { name: user.name }) : t('addUser')}
      description={user && t('editHint')}
      submitLabel={t(user ? 'save' : 'add')}
      onSubmit={submit}
      onClose={onClose}
    >
      {!user && (
        <Field label={t('name')} hint={offersOidc ? t('nameHint') : undefined}>
          <Input required autoComplete="off" value={name} onChange={({ target }) => setName(target.value)} />
        </Field>
      )}
      <GrantFields draft={draft} onChange={setDraft} />
      <Field
        label={t(user?.hasPassword ? 'newPassword' : 'password')}
        hint={t(user?.hasPassword ? 'keepPassword' : 'optionalPassword', { min: PASSWORD_LENGTH.min })}
      >
        <Input
          type="password"
          autoComplete="new-password"
          minLength={PASSWORD_LENGTH.min}
          disabled={dropPassword}
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
      </Field>
      {user?.hasPassword && (
        <Checkbox
          label={t('removePassword')}
          checked={dropPassword}
          onChange={({ target }) => setDropPassword(target.checked)}
        />
      )}
      {(offersOidc || user?.oidc) && (
        <Checkbox label={t('allowOidc')} checked={oidc} onChange={({ target }) => setOidc(target.checked)} />
      )}
    </FormDialog>
  );
}
