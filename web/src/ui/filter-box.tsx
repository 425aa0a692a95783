import { clsx } from 'clsx';
import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';

interface FilterBoxProps {
  label: string;
  value: string;
  onChange: (text: string) => void;
  className?: string;
}

/** Narrows the list beside it as one types. */
export function FilterBox({ label, value, onChange, className = 'w-52' }: FilterBoxProps): ReactNode {
  return (
    <label className={clsx('relative', className)}>
      <ListFilter className="absolute top-1.75 left-2 size-3.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        autoCapitalize="off"
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="control h-7 pl-7 text-xs"
      />
    </label>
  );
}
