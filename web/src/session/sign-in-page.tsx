import type { SignInMethods } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { Logo } from '../app/logo';
import { PreferenceButtons } from '../app/preference-buttons';
import { Button, buttonClass } from '../ui/button';
import { Field, Input } from '../ui/field';
import { ErrorNotice, Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';
import { useAction } from '../ui/use-action';
import { useApi } from './api';
import { signIn } from './session';
import type { SignInNotice } from './session-store';
import { useStrings } from './strings';

interface SignInPageProps {
  notice?: SignInNotice;
  /** The failure that led here. */
  reason?: unknown;
  /** Present while the user is still signed in. */
  onBack?: () => void;
}

export function SignInPage({ notice, reason, onBack }: SignInPageProps): ReactNode {
  const t = useStrings();
  const methods = useApi<SignInMethods>('/api/sign-in');
  const [method, setMethod] = useState<'password' | 'token'>('password');
  const [name, setName] = useState('');
  const [secret, setSecret] = useState('');
  const submit = useAction(() =>
    signIn(method === 'token' ? { token: secret } : { name: name.trim(), password: secret }),
  );
  return (
    <main className="flex min-h-dvh flex-col bg-canvas p-3">
      <title>{`${t('signIn')} · fleetfind`}</title>
      <div className="flex items-center justify-between pl-1.5">
        <Logo />
        <div className="flex items-center">
          <PreferenceButtons />
        </div>
      </div>
      <div className="m-auto w-full max-w-sm pb-16">
        <h1 className="text-center text-2xl font-semibold tracking-tight">{t('signIn')}</h1>
        <p className="mt-1 text-center text-muted">{t('tagline')}</p>
        <form
          className="card mt-6 flex flex-col gap-4 p-6"
          onSubmit={(event) => {
            event.preventDefault();
            submit.run();
          }}
        >
          {notice && <Notice tone="warn">{t(notice)}</Notice>}
          <div className="grid *:*:flex-1 *:*:justify-center">
            <Segmented
              label={t('method')}
              value={method}
              options={[
                { value: 'password', label: t('withPassword') },
                { value: 'token', label: t('withToken') },
              ]}
              onChange={(chosen) => {
                setMethod(chosen);
                setSecret('');
              }}
            />
          </div>
          {method === 'password' && (
            <Field label={t('name')}>
              <Input required autoComplete="username" value={name} onChange={(event) => setName(event.target.value)} />
            </Field>
          )}
          <Field label={t(method)}>
            <Input
              required
              type="password"
              autoComplete={method === 'password' ? 'current-password' : 'off'}
              value={secret}
              onChange={(event) => setSecret(event.target.value)}
            />
          </Field>
          <ErrorNotice error={submit.error ?? reason} />
          <Button type="submit" variant="primary" disabled={submit.busy}>
            {t('signIn')}
          </Button>
          {methods.data?.oidc && (
            <a href="/api/sign-in/oidc" className={buttonClass()}>
              {t('sso')}
            </a>
          )}
          {onBack && <Button onClick={onBack}>{t('back')}</Button>}
        </form>
        <p className="mt-4 text-center text-xs text-muted">{t('firstTime')}</p>
      </div>
    </main>
  );
}
