import { readdirSync, readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

function read(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has just ended.
    return '';
  }
}

export function family(pid: number): number[] {
  const threads = read(`/proc/${pid}/stat`) ? readdirSync(`/proc/${pid}/task`) : [];
  const children = threads.flatMap((thread) => read(`/proc/${pid}/task/${thread}/children`).split(' ').filter(Boolean));
  return [pid, ...children.flatMap((child) => family(Number(child)))];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Of a process and all its descendants. `Pss` divides shared pages among those that share them. */
export function megabytes(pid: number, measure: 'Pss' | 'Rss'): number {
  const field = new RegExp(`^${measure}:\\s+(\\d+)`, 'm');
  return sum(family(pid).map((member) => Number(field.exec(read(`/proc/${member}/smaps_rollup`))?.[1] ?? 0))) / 1_024;
}

export function cpuSeconds(pid: number): number {
  const ticksOf = (member: number): number =>
    sum(
      read(`/proc/${member}/stat`)
        .replace(/^.*\) /s, '')
        .split(' ')
        .slice(11, 15)
        .map(Number),
    );
  return sum(family(pid).map(ticksOf)) / TICKS_PER_SECOND;
}
