import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Empty, Loading } from './notice';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** `number` aligns right; `actions` also keeps the header for screen readers alone. */
  kind?: 'number' | 'actions';
  className?: string;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  /** Undefined while loading. */
  rows: readonly Row[] | undefined;
  /** Loading failed, which the page says elsewhere. Rows that were loaded before stay. */
  failed?: boolean;
  rowKey: (row: Row) => string;
  empty: ReactNode;
}

export function Table<Row>({ label, columns, rows, failed, rowKey, empty }: TableProps<Row>): ReactNode {
  if (!rows && failed) return null;
  if (!rows?.length) return <div className="card">{rows ? <Empty>{empty}</Empty> : <Loading />}</div>;
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it sideways
    <div tabIndex={0} className="card relative overflow-x-auto">
      <table aria-label={label} className="w-full text-left text-sm">
        <thead className="bg-sunken text-xs whitespace-nowrap text-muted">
          <tr>
            {columns.map(({ header, kind }) => (
              <th key={header} scope="col" className={clsx('px-3 py-2 font-medium first:pl-4', kind && 'text-right')}>
                <span className={clsx(kind === 'actions' && 'sr-only')}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t hover:bg-sunken/60">
              {columns.map(({ header, cell, kind, className }) => (
                <td
                  key={header}
                  className={clsx(
                    'px-3 py-2 first:pl-4',
                    kind && 'text-right whitespace-nowrap tabular-nums',
                    className,
                  )}
                >
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
