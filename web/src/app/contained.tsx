import { Suspense, type ReactNode } from 'react';
import { ErrorBoundary } from 'react-error-boundary';
import { Button } from '../ui/button';
import { Loading, Notice } from '../ui/notice';
import { useStrings } from './strings';

/** Around a lazily loaded part: its wait and its failure stay within its own box. */
export function Contained({
  waiting = <Loading />,
  children,
}: {
  waiting?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const t = useStrings();
  const reload = (
    <Button size="sm" onClick={() => location.reload()}>
      {t('reload')}
    </Button>
  );
  return (
    <ErrorBoundary
      fallback={
        <Notice tone="bad" action={reload} className="m-3">
          {t('crashed')}
        </Notice>
      }
    >
      <Suspense fallback={waiting}>{children}</Suspense>
    </ErrorBoundary>
  );
}
