import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

export const TONES = {
  neutral: 'bg-hover text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};
export type Tone = keyof typeof TONES;

export function Badge({ tone = 'neutral', className, ...rest }: ComponentProps<'span'> & { tone?: Tone }): ReactNode {
  const base =
    'inline-flex h-5 shrink-0 items-center gap-1 rounded-md px-1.5 font-sans text-xs font-medium whitespace-nowrap tabular-nums [&_svg]:size-3';
  return <span className={clsx(base, TONES[tone], className)} {...rest} />;
}
