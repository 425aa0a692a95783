import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-card hover:opacity-90 focus-visible:outline-offset-2',
  secondary: 'border border-line-strong bg-surface text-ink shadow-card hover:bg-sunken',
  ghost: 'text-muted hover:bg-hover hover:text-ink aria-pressed:bg-accent-soft aria-pressed:text-accent',
  danger: 'bg-bad text-on-accent shadow-card hover:opacity-90 focus-visible:outline-offset-2',
};

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: 'sm' | 'md';
}

const BASE =
  'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50';

/** For a link that looks like a button. */
export function buttonClass({ variant = 'secondary', size = 'md' }: Look = {}): string {
  return clsx(BASE, VARIANTS[variant], size === 'sm' ? 'h-7 px-2 text-xs [&_svg]:size-3.5' : 'h-8 px-3 text-sm');
}

type ButtonProps = ComponentProps<'button'> & Look & { icon?: LucideIcon };

export function Button({ variant, size, icon: Icon, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = Omit<ButtonProps, 'children'> & { icon: LucideIcon; label: string };

export function IconButton(props: IconButtonProps): ReactNode {
  const { variant = 'ghost', size = 'md', icon: Icon, label, className, ...rest } = props;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(BASE, VARIANTS[variant], size === 'sm' ? 'size-6 [&_svg]:size-3.5' : 'size-8', className)}
      {...rest}
    >
      <Icon />
    </button>
  );
}
