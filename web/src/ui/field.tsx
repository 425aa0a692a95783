import { Field as BaseField } from '@base-ui/react/field';
import { clsx } from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

interface FieldProps {
  label: string;
  hint?: string;
  error?: string;
  className?: string;
  /** One Input, Select or Textarea. */
  children: ReactNode;
}

export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  return (
    <BaseField.Root invalid={Boolean(error)} className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <BaseField.Label className="self-start text-xs font-medium">{label}</BaseField.Label>
      {children}
      {error ? (
        <BaseField.Error match role="alert" className="text-xs text-bad">
          {error}
        </BaseField.Error>
      ) : (
        hint && <BaseField.Description className="text-xs text-muted">{hint}</BaseField.Description>
      )}
    </BaseField.Root>
  );
}

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactNode {
  return <BaseField.Control spellCheck={false} autoCapitalize="off" className={clsx('control', className)} {...rest} />;
}

export function Select({ className, value, defaultValue, ...rest }: ComponentProps<'select'>): ReactNode {
  const select = <select className={clsx('control', className)} {...rest} />;
  return <BaseField.Control value={value} defaultValue={defaultValue} render={select} />;
}

export function Textarea({ className, value, defaultValue, ...rest }: ComponentProps<'textarea'>): ReactNode {
  const textarea = <textarea spellCheck={false} className={clsx('control h-auto py-1.5', className)} {...rest} />;
  return <BaseField.Control value={value} defaultValue={defaultValue} render={textarea} />;
}

export function Checkbox({ label, className, ...rest }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <label className={clsx('flex min-h-6 items-center gap-2 text-sm', className)}>
      <input type="checkbox" className="size-4 shrink-0 accent-accent" {...rest} />
      {label}
    </label>
  );
}
