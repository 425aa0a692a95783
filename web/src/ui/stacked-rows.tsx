import { clsx } from 'clsx';
import type { ReactNode } from 'react';

/** For a column that takes a line of its own on a phone. */
export const OWN_LINE = 'max-md:order-1 max-md:w-full max-md:empty:hidden';
export const NOT_ON_PHONES = 'max-md:hidden';

/** On a phone, wraps each row of the Table within onto several lines, so that its buttons are not out of sight. */
export function StackedRows({ children }: { children: ReactNode }): ReactNode {
  const classes = clsx(
    'max-md:[&_table]:block max-md:[&_tbody]:block max-md:[&_thead]:sr-only',
    'max-md:[&_tr]:flex max-md:[&_tr]:flex-wrap max-md:[&_tr]:items-center max-md:[&_tr]:gap-x-2 max-md:[&_tr]:gap-y-1',
    'max-md:[&_tr]:px-3 max-md:[&_tr]:py-2 max-md:[&_tr:first-child]:border-t-0',
    'max-md:[&_td]:p-0! max-md:[&_td:last-child]:ml-auto',
  );
  return <div className={classes}>{children}</div>;
}
