import type { ReactNode } from 'react';
import { SWRConfig } from 'swr';
import { checkSession, MeContext } from '../session/session';
import { setDenied, useSession } from '../session/session-store';
import { SignInPage } from '../session/sign-in-page';
import { ErrorNotice, Loading } from '../ui/notice';
import { Toast } from '../ui/toast';
import { Shell } from './shell';

// A cache for each sign-in, so that nobody sees what the user before them loaded.
const LOADING = { provider: () => new Map(), errorRetryCount: 3 };

export function App(): ReactNode {
  return (
    <>
      <Screen />
      <Toast />
    </>
  );
}

function Screen(): ReactNode {
  const session = useSession();
  switch (session.status) {
    case 'checking':
      return <Loading />;
    case 'unreachable':
      return (
        <main className="mx-auto max-w-lg p-8">
          <ErrorNotice error={session.error} onRetry={checkSession} />
        </main>
      );
    case 'signed-out':
      return <SignInPage notice={session.notice} reason={session.error} />;
    case 'signed-in':
      return (
        <SWRConfig key={session.me.name} value={LOADING}>
          <MeContext value={session.me}>
            <div hidden={Boolean(session.denied)}>
              <Shell />
            </div>
          </MeContext>
          {Boolean(session.denied) && <SignInPage reason={session.denied} onBack={() => setDenied(undefined)} />}
        </SWRConfig>
      );
  }
}
