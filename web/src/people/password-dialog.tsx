import { PASSWORD_LENGTH } from '@fleetfind/contracts';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { api } from '../session/api';
import { FormDialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { toast } from '../ui/toast';
import { useStrings } from './strings';

export function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useStrings();
  const [typed, setTyped] = useState({ current: '', password: '', repeated: '' });
  const bind = (field: keyof typeof typed): ComponentProps<'input'> => ({
    type: 'password',
    required: true,
    value: typed[field],
    onChange: ({ target }) => setTyped({ ...typed, [field]: target.value }),
  });

  const submit = async (): Promise<void> => {
    const { repeated, ...change } = typed;
    if (repeated !== change.password) throw new Error(t('mismatch'));
    await api.request('POST', '/api/me/password', change);
    toast(t('passwordChanged'));
  };

  return (
    <FormDialog
      title={t('changePassword')}
      description={t('changeHint')}
      submitLabel={t('save')}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label={t('currentPassword')}>
        <Input {...bind('current')} autoComplete="current-password" />
      </Field>
      <Field label={t('newPassword')} hint={t('passwordHint', { min: PASSWORD_LENGTH.min })}>
        <Input {...bind('password')} autoComplete="new-password" minLength={PASSWORD_LENGTH.min} />
      </Field>
      <Field label={t('repeatPassword')}>
        <Input {...bind('repeated')} autoComplete="new-password" />
      </Field>
    </FormDialog>
  );
}
