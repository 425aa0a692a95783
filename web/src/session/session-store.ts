import type { Me } from '@fleetfind/contracts';
import { create } from 'zustand';

export type SignInNotice = 'ended' | 'noAccess' | 'ssoFailed';

export type Session =
  | { status: 'checking' }
  | { status: 'unreachable'; error: unknown }
  /** `error` is why a sign-in link failed. */
  | { status: 'signed-out'; notice?: SignInNotice; error?: unknown }
  /** With `denied`, the user is offered to sign in as someone who may. */
  | { status: 'signed-in'; me: Me; denied?: unknown };

export const useSession = create<Session>(() => ({ status: 'checking' }));

export function setSession(session: Session): void {
  useSession.setState(session, true);
}

export function endSession(): void {
  if (useSession.getState().status === 'signed-in') setSession({ status: 'signed-out', notice: 'ended' });
}

export function setDenied(denied: unknown): void {
  const session = useSession.getState();
  if (session.status === 'signed-in') setSession({ ...session, denied });
}
