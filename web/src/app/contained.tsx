import { Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Button } from '../ui/button';
import { Loading, Notice } from '../ui/notice';
import { useStrings } from './strings';

interface ContainedProps {
  waiting?: ReactNode;
  /** Shown in place of the notice that it failed. */
  instead?: ReactNode;
  children: ReactNode;
}

/** Around a lazily loaded part: its wait and its failure stay within its own box. */
export function Contained({ waiting = <Loading />, instead, children }: ContainedProps): ReactNode {
  const t = useStrings();
  const reload = (
    <Button size="sm" onClick={() => location.reload()}>
      {t('reload')}
    </Button>
  );
  return (
    <ErrorBoundary
      fallback={
        instead ?? (
          <Notice tone="bad" action={reload} className="m-3">
            {t('crashed')}
          </Notice>
        )
      }
    >
      <Suspense fallback={waiting}>{children}</Suspense>
    </ErrorBoundary>
  );
}
