import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, Loader, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessage } from '../i18n/use-message';
import { TONES, type Tone } from './badge';
import { Button } from './button';
import { useStrings } from './strings';

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Notice({ tone = 'neutral', action, className, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      className={clsx('flex items-center gap-2 rounded-lg px-3 py-2 text-sm', TONES[tone], className)}
    >
      <Icon />
      <div className="min-w-0 flex-1 wrap-anywhere">{children}</div>
      {action}
    </div>
  );
}

/** Shows nothing while there is no error. */
export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  const t = useStrings();
  const describe = useMessage();
  if (!error) return null;
  const retry = onRetry && (
    <Button size="sm" onClick={() => onRetry()}>
      {t('tryAgain')}
    </Button>
  );
  return (
    <Notice tone="bad" action={retry}>
      {describe(error)}
    </Notice>
  );
}

export function Loading(): ReactNode {
  const t = useStrings();
  return (
    <output className="flex animate-late items-center justify-center gap-2 p-8 text-sm text-muted">
      <Loader className="animate-spin" />
      {t('loading')}
    </output>
  );
}

export function Empty({ icon: Icon, children }: { icon?: LucideIcon; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col items-center gap-2 px-4 py-8 text-center text-sm text-muted">
      {Icon && <Icon className="size-5" />}
      {children}
    </div>
  );
}
