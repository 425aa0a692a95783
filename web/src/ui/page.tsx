import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, description, actions, children }: PageProps): ReactNode {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <title>{`${title} · fleetfind`}</title>
      <div className="mx-auto flex max-w-6xl flex-col gap-6 px-4 py-5 md:p-8">
        <Heading description={description} actions={actions}>
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        </Heading>
        {children}
      </div>
    </div>
  );
}

export function Section({ title, description, actions, children }: PageProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3">
      <Heading description={description} actions={actions}>
        <h2 className="font-semibold">{title}</h2>
      </Heading>
      {children}
    </section>
  );
}

function Heading({ description, actions, children }: Omit<PageProps, 'title'>): ReactNode {
  return (
    <div className="flex flex-wrap items-end justify-between gap-3">
      <div className="min-w-0">
        {children}
        {description && <p className="mt-0.5 text-sm text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A row of headline figures. */
export function Stats({ items }: { items: { label: string; value: ReactNode }[] }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-3 md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {items.map(({ label, value }) => (
        <div key={label} className="card px-4 py-3">
          <dt className="text-xs text-muted">{label}</dt>
          <dd className="mt-0.5 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}
