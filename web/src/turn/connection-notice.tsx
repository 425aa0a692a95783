import type { Connection } from '@fleetfind/client';
import type { ReactNode } from 'react';
import { useMessage } from '../i18n/use-message';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { useStrings } from './strings';

export function ConnectionNotice({
  connection,
  onResume,
}: {
  connection?: Connection;
  onResume: () => void;
}): ReactNode {
  const t = useStrings();
  const describe = useMessage();
  switch (connection?.state) {
    case 'retrying':
      return (
        <Notice tone="warn">
          {t('retrying', { attempt: `${connection.attempt}`, attempts: `${connection.attempts}` })}
        </Notice>
      );
    case 'restored':
      return <Notice tone="good">{t('restored')}</Notice>;
    case 'given-up': {
      const resume = (
        <Button
          size="sm"
          onClick={({ currentTarget }) => {
            currentTarget.closest('article')?.focus({ preventScroll: true });
            onResume();
          }}
        >
          {t('resume')}
        </Button>
      );
      return (
        <Notice tone="bad" action={resume}>
          <p className="font-medium">{t('givenUp')}</p>
          {describe(connection.error)}
        </Notice>
      );
    }
    default:
      return null;
  }
}
