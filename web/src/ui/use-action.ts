import { useState } from 'react';

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => void;
  busy: boolean;
  /** Why the last run failed. */
  error: unknown;
}

/** Turns asynchronous work into an event handler, with its progress and failure as state. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [state, setState] = useState<{ busy: boolean; error: unknown }>({ busy: false, error: undefined });
  const run = (...args: Args): void => {
    setState({ busy: true, error: undefined });
    (async () => work(...args))().then(
      () => setState({ busy: false, error: undefined }),
      (error: unknown) => setState({ busy: false, error }),
    );
  };
  return { ...state, run };
}
