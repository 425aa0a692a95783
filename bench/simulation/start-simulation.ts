import type { Enrolment, JoinToken } from '@fleetfind/contracts';
import type { TestApi } from '@fleetfind/testkit';
import { fork, type ChildProcess } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Simulation } from './simulated-hosts';

export async function simulate(simulation: Simulation): Promise<ChildProcess> {
  const child = fork('scripts/run-ts.mjs', ['bench/simulation/simulated-hosts.ts']);
  await once(child, 'message');
  child.send(simulation);
  await once(child, 'message');
  return child;
}

/** Enrols hosts as agents would, so each has a Redis user of its own. */
export async function simulateHosts(api: TestApi, names: string[]): Promise<ChildProcess> {
  const { token } = await api.json<JoinToken>('/api/join-tokens', { body: {} });
  const hosts = [];
  for (const name of names) {
    const password = randomUUID();
    const passwordSha256 = createHash('sha256').update(password).digest('hex');
    hosts.push({ ...(await api.json<Enrolment>('/api/enrol', { body: { token, name, passwordSha256 } })), password });
  }
  return simulate({ hosts });
}
