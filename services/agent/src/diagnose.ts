import { probeRedis } from '@fleetfind/bus/agent';
import { messageOf } from '@fleetfind/contracts';
import { stat } from 'node:fs/promises';
import { rootsOf, type AgentSettings } from './agent-settings';
import { confirmEnrolment, credentialsOf } from './enrolment';
import { readIdentity } from './identity';

export interface Finding {
  check: string;
  ok: boolean;
  detail: string;
}

function examine(check: string, probe: () => Promise<string>): Promise<Finding> {
  return probe().then(
    (detail) => ({ check, ok: true, detail }),
    (error: unknown) => ({ check, ok: false, detail: messageOf(error) }),
  );
}

async function examineRoots(settings: AgentSettings): Promise<string> {
  const roots = rootsOf(settings);
  const faults = await Promise.all(
    roots.map((root) =>
      stat(root).then(
        () => '',
        () => root,
      ),
    ),
  );
  if (faults.some(Boolean))
    throw new Error(`Cannot reach ${faults.filter(Boolean).join(', ')}. Correct the roots, or the agent's rights.`);
  return roots.join(', ');
}

/** Tries each step that an agent needs, and changes nothing. */
export async function diagnoseAgent(settings: AgentSettings): Promise<Finding[]> {
  const later: Promise<Finding>[] = [];
  const enrolment = await examine('enrolment', async () => {
    const stored = await readIdentity(settings.dataDir);
    if (!stored?.enrolled)
      throw new Error(
        `No host is enrolled in ${settings.dataDir}. Run the agent with --join URL and FLEETFIND_JOIN_TOKEN.`,
      );
    const identity = { ...stored, enrolled: stored.enrolled };
    const gatewayUrl = settings.join ?? identity.enrolled.gatewayUrl;
    const credentials = credentialsOf(identity, settings);
    later.push(
      examine('gateway', () => confirmEnrolment(identity, gatewayUrl).then(() => `${gatewayUrl} knows this host`)),
      examine('redis', () => probeRedis(credentials).then(() => `signed in at ${credentials.redisUrl}`)),
    );
    return `enrolled as ${identity.enrolled.name}`;
  });
  return [enrolment, ...(await Promise.all([...later, examine('roots', () => examineRoots(settings))]))];
}
