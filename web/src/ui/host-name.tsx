import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** The same colour for the same name, everywhere. The golden angle sets web-01 far apart from web-02. */
function hostColour(host: string): string {
  let hash = 0;
  for (let at = 0; at < host.length; at++) hash = (hash * 31 + host.charCodeAt(at)) % 100_003;
  return `oklch(0.68 0.13 ${Math.round(hash * 137.508) % 360})`;
}

export function HostName({ host, className }: { host: string; className?: string }): ReactNode {
  return (
    <span className={clsx('inline-flex min-w-0 items-center gap-1.5 font-sans font-medium', className)}>
      <span className="h-3 w-1 shrink-0 rounded-full" style={{ background: hostColour(host) }} />
      <span className="truncate">{host}</span>
    </span>
  );
}
