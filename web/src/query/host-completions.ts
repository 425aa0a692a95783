import type { HostInfo } from '@fleetfind/contracts';
import { labelTexts } from '../fleet/label-texts';

export interface HostCompletion {
  /** The whole text once this is chosen. */
  value: string;
  term: string;
  hosts: number;
  offline?: boolean;
}

const SHOWN = 30;

/** Labels and names that complete the last term of `text`, which may follow a space, a comma or a "!". */
export function completeHosts(text: string, hosts: Pick<HostInfo, 'name' | 'labels' | 'online'>[]): HostCompletion[] {
  const start = Math.max(...[' ', ',', '!'].map((sign) => text.lastIndexOf(sign))) + 1;
  const [before, typed] = [text.slice(0, start), text.slice(start).toLowerCase()];
  const taken = new Set(before.split(/[\s,!]+/));
  const labels = new Map<string, number>();
  for (const label of hosts.flatMap((host) => labelTexts(host.labels))) {
    labels.set(label, (labels.get(label) ?? 0) + 1);
  }
  const terms = [
    ...[...labels].sort(([a], [b]) => a.localeCompare(b)).map(([term, hosts]) => ({ term, hosts })),
    ...hosts.map(({ name, online }) => ({ term: name, hosts: 1, offline: !online })),
  ];
  const rank = ({ term }: { term: string }): number => Number(!term.toLowerCase().startsWith(typed));
  return terms
    .filter(({ term }) => term.toLowerCase().includes(typed) && !taken.has(term))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, SHOWN)
    .map((completion) => ({ ...completion, value: `${before}${completion.term} ` }));
}
