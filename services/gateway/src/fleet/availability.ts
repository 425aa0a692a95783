import type { WorkerPresence } from '@fleetfind/bus/gateway';
import type { HostRecord } from './host-registry';

export const takesJobs = ({ alive, heartbeat }: WorkerPresence): boolean => alive && !heartbeat.draining;

/** Names the machines that are using one identity at the same time. A reboot is no clone: its beats do not overlap. */
export function cloneProblem(workers: readonly WorkerPresence[]): string | undefined {
  const machineOf = ({ heartbeat: { machine } }: WorkerPresence): string => `${machine.bootId} ${machine.hostname}`;
  const alive = workers.filter((worker) => worker.alive);
  const clones = alive.filter((a) =>
    alive.some((b) => machineOf(a) !== machineOf(b) && a.firstBeat <= b.lastBeat && b.firstBeat <= a.lastBeat),
  );
  if (!clones.length) return undefined;
  const names = new Map(
    clones.map((clone) => [
      machineOf(clone),
      `${clone.heartbeat.machine.hostname} (${clone.heartbeat.machine.address})`,
    ]),
  );
  return `Several machines share this host's identity: ${[...names.values()].join(', ')}. On each copy, delete the agent's data directory and join again under another name.`;
}

export interface Unavailable {
  state: 'offline' | 'refused';
  reason: string;
}

/** Why this host cannot be given a job that needs these abilities, if it cannot. */
export function whyUnavailable(
  host: HostRecord,
  workers: readonly WorkerPresence[],
  needs: readonly string[],
): Unavailable | undefined {
  if (host.disabled) return { state: 'offline', reason: host.disabled };
  const ready = workers.filter(takesJobs);
  if (!ready.length) {
    const seen = workers[0]
      ? `It was last seen at ${new Date(workers[0].lastBeat).toISOString()}.`
      : 'It has never connected.';
    return { state: 'offline', reason: `No agent is connected. ${seen}` };
  }
  const clones = cloneProblem(workers);
  if (clones) return { state: 'refused', reason: clones };
  const lacking = needs.filter((need) => !ready.some(({ heartbeat }) => heartbeat.abilities.includes(need)));
  return lacking.length
    ? { state: 'refused', reason: `Its agent cannot do ${lacking.join(', ')}. Upgrade the agent.` }
    : undefined;
}
