import { needsSignIn } from '@fleetfind/client';
import { ROLES, type Me, type Role, type SignIn } from '@fleetfind/contracts';
import { createContext, use } from 'react';
import { api } from './api';
import { setSession } from './session-store';

export const MeContext = createContext<Me>({ name: '', role: 'viewer' });

export function useMe(): Me {
  return use(MeContext);
}

/** An `admin` is one without limits on hosts or paths. */
export type Access = Role | 'limited-admin';

/** Only decides what to offer: the gateway and the hosts enforce it. */
export function useCan(): (access: Access) => boolean {
  const me = useMe();
  return (access) => {
    if (access === 'admin') return me.role === 'admin' && !me.hosts && !me.paths;
    return ROLES.indexOf(me.role) >= ROLES.indexOf(access === 'limited-admin' ? 'admin' : access);
  };
}

export async function signIn(credentials: SignIn): Promise<void> {
  setSession({ status: 'signed-in', me: await api.request<Me>('POST', '/api/sign-in', credentials) });
}

export async function signOut(): Promise<void> {
  await api.request('POST', '/api/sign-out');
  history.replaceState(null, '', '/');
  setSession({ status: 'signed-out' });
}

export async function checkSession(linkError?: unknown): Promise<void> {
  try {
    setSession({ status: 'signed-in', me: await api.me() });
  } catch (error) {
    setSession(needsSignIn(error) ? { status: 'signed-out', error: linkError } : { status: 'unreachable', error });
  }
}

function followSignInLink(): boolean {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const [code, providerError] = [fragment.get('code'), fragment.get('sign-in-error')];
  if (!code && !providerError) return false;
  history.replaceState(null, '', location.pathname + location.search);
  if (code) signIn({ code }).catch(checkSession);
  else setSession({ status: 'signed-out', notice: providerError === 'oidc-no-access' ? 'noAccess' : 'ssoFailed' });
  return true;
}

export function watchSession(): void {
  // A link pasted into a tab that already shows the console does not load the page again.
  addEventListener('hashchange', followSignInLink);
  if (!followSignInLink()) void checkSession();
}
