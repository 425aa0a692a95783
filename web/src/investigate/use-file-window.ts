import { fileOf } from '@fleetfind/client';
import type { Match, Preview } from '@fleetfind/contracts';
import { useState } from 'react';
import useSWR from 'swr';
import { api } from '../session/api';
import type { FileTarget } from '../turn/search-view';
import { useAction, type Action } from '../ui/use-action';

const PAGE_LINES = 200;
const KEPT_LINES = 1_000;

export type Position = Pick<Match, 'line' | 'offset'>;
export type Direction = 'earlier' | 'later';

interface FileWindow {
  shown?: Preview;
  error: unknown;
  retry: () => unknown;
  extend: Action<[Direction]>;
}

/** Adds a page at one end, and past a bound drops lines from the other. */
function extended(shown: Preview, page: Preview, direction: Direction): Preview {
  const [first, last] = [shown.lines[0]?.line ?? 0, shown.lines.at(-1)?.line ?? 0];
  if (direction === 'later') {
    return { ...page, lines: [...shown.lines, ...page.lines.filter(({ line }) => line > last)].slice(-KEPT_LINES) };
  }
  const lines = [...page.lines.filter(({ line }) => line < first), ...shown.lines];
  return { ...page, lines: lines.slice(0, KEPT_LINES), atEnd: shown.atEnd && lines.length <= KEPT_LINES };
}

/** The lines around `start`, which can be extended both ways through a file of any size. */
export function useFileWindow(target: FileTarget, start: Position): FileWindow {
  const load = ({ line, offset }: Position, before: number, after: number): Promise<Preview> =>
    api.preview({ ...fileOf(target), encoding: target.encoding, line, offset, before, after });
  // A key of its own, so that a file that is opened again is read again.
  const [key] = useState(() => `preview-${Math.random()}`);
  const { data, error, mutate } = useSWR<Preview, unknown>(key, () => load(start, PAGE_LINES / 2, PAGE_LINES / 2), {
    revalidateOnFocus: false,
    revalidateOnReconnect: false,
    shouldRetryOnError: false,
  });
  const [paged, setPaged] = useState<Preview>();
  const shown = paged ?? data;
  const extend = useAction(async (direction: Direction) => {
    const edge = shown?.lines.at(direction === 'earlier' ? 0 : -1);
    if (!shown || !edge) return;
    const page = await (direction === 'earlier' ? load(edge, PAGE_LINES, 0) : load(edge, 0, PAGE_LINES));
    setPaged(extended(shown, page, direction));
  });
  return { shown, error, retry: () => mutate(), extend };
}
