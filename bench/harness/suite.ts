import { startFleet, until, type FleetSpec, type TestFleet } from '@fleetfind/testkit';
import type { DataSets } from '../data/data-sets';
import type { Row } from './table';

export type Suite = (data: DataSets) => AsyncGenerator<Row[], void>;

/** The benchmark asks faster, and holds more turns open, than one person would. */
const UNTHROTTLED = { FLEETFIND_REQUESTS_PER_MINUTE: '10000000', FLEETFIND_TURNS_PER_USER: '10000' };

export function untilIndexed(fleet: TestFleet, host: string): Promise<boolean> {
  return until(async () => (await fleet.host(host))?.index.state === 'ready', 600_000);
}

/** Runs `measure` on a real fleet whose hosts have finished their first walk. */
export async function* withFleet(
  spec: FleetSpec,
  measure: (fleet: TestFleet) => AsyncGenerator<Row[], void>,
): AsyncGenerator<Row[], void> {
  const fleet = await startFleet({ ...spec, env: { ...UNTHROTTLED, ...spec.env } });
  try {
    for (const host of fleet.agents.keys()) await untilIndexed(fleet, host);
    yield* measure(fleet);
  } finally {
    await fleet.stop();
  }
}

export const oneHost = (...roots: string[]): FleetSpec => ({ hosts: { host: { roots } } });

/** Lifts the default limits and timeout. */
export const EVERYTHING = { limit: 1_000_000, timeoutSeconds: 600 };
