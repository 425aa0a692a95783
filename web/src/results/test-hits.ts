import { toResultEvent, type ResultEvent } from '@fleetfind/contracts';
import type { Steps } from './steps';

export function hit(host: string, file: string, more: Partial<ResultEvent> = {}): ResultEvent {
  return { ...toResultEvent('s', host, [file, 'file', 0, 0, 0, 'root', 'root', 0]), ...more };
}

export function finish<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
