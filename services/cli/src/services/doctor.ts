import { X509Certificate } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { DAY_MS, messageOf, VERSION, type HostInfo } from '@fleetfind/contracts';
import { connect } from '../connect';
import { EXIT } from '../exit-codes';
import { print } from '../terminal/output';
import { escapeLine } from '../terminal/escape';
import { agentSettings, type HostFlags } from './agent-settings';
import { loadAgent, loadGateway } from './bundles';
import { defaultUpDir } from './default-dirs';
import { runService } from './lifetime';
import { localGateway } from './local-gateway';
import { readOperatorTls, type TlsFlags } from './operator-tls';
import { externalRedis } from './server-settings';
import { isUpDirectory } from './up-directory';

interface Finding {
  check: string;
  ok: boolean;
  detail: string;
}

const RENEWAL_NOTICE_MS = 14 * DAY_MS;
const HOSTS_NAMED = 10;

/** A check that throws is one finding, and the others go on. */
function attempt(check: string, examine: () => Promise<Finding[]>): Promise<Finding[]> {
  return examine().catch((error: unknown) => [{ check, ok: false, detail: messageOf(error) }]);
}

/** The agent of an `up` is judged through its gateway instead. */
async function checkHost(flags: HostFlags): Promise<Finding[]> {
  const settings = await agentSettings(flags);
  const meant = flags.config ?? flags.join ?? flags.dataDir ?? existsSync(settings.dataDir);
  if (!meant || (await isUpDirectory(settings.dataDir))) return [];
  const findings = await (await loadAgent()).diagnoseAgent(settings);
  // The running agent may have been given other roots by flag.
  return findings.filter(({ check }) => check !== 'roots' || flags.config || flags.root);
}

async function checkStore(): Promise<Finding[]> {
  const redis = await externalRedis();
  if (!redis) return [];
  const problems = await (await loadGateway()).checkRedis(redis);
  if (problems.length > 0) return problems.map((detail) => ({ check: 'Redis', ok: false, detail }));
  return [{ check: 'Redis', ok: true, detail: `${new URL(redis.redisUrl).host} is fit for a gateway.` }];
}

async function checkCertificate(flags: TlsFlags): Promise<Finding[]> {
  const { tls } = await readOperatorTls(flags);
  if (!tls) return [];
  const { validTo } = new X509Certificate(tls.cert);
  const ok = Date.parse(validTo) > Date.now() + RENEWAL_NOTICE_MS;
  return [{ check: 'certificate', ok, detail: `It expires on ${validTo}.${ok ? '' : ' Renew it now.'}` }];
}

function judgeHosts(hosts: HostInfo[]): Finding[] {
  const offline = hosts.filter(({ online }) => !online).map(({ name }) => name);
  const named = offline.slice(0, HOSTS_NAMED).join(', ') + (offline.length > HOSTS_NAMED ? ', …' : '');
  let detail = `${hosts.length - offline.length} of ${hosts.length} online.`;
  if (offline.length > 0) detail += ` Run \`fleetfind doctor\` on ${named}.`;
  if (hosts.length === 0) detail = 'None has joined, or this token may see none. Add one with a join token.';
  return [
    { check: 'hosts', ok: hosts.length > 0 && offline.length === 0, detail },
    ...hosts.flatMap(({ name, problem }) => (problem ? [{ check: `host ${name}`, ok: false, detail: problem }] : [])),
  ];
}

async function checkGateway(upDir: string): Promise<Finding[]> {
  if (!process.env.FLEETFIND_URL && !(await localGateway(upDir))) {
    const detail = `No \`fleetfind up\` is running on ${upDir}. Start it.`;
    return (await isUpDirectory(upDir)) ? [{ check: 'gateway', ok: false, detail }] : [];
  }
  const client = await connect(upDir);
  await client.request('GET', '/api/health');
  const asCaller = await attempt('token', async () => {
    const { name, role } = await client.me();
    return [{ check: 'token', ok: true, detail: `It is ${name}'s, as ${role}.` }, ...judgeHosts(await client.hosts())];
  });
  return [{ check: 'gateway', ok: true, detail: `${client.urlOf('')} is able to serve.` }, ...asCaller];
}

export function runDoctor(flags: HostFlags & TlsFlags): Promise<void> {
  return runService(async () => {
    const upDir = resolve(flags.dataDir || defaultUpDir());
    const groups = await Promise.all([
      attempt('agent', () => checkHost(flags)),
      attempt('Redis', checkStore),
      attempt('certificate', () => checkCertificate(flags)),
      attempt('gateway', () => checkGateway(upDir)),
    ]);
    const findings = groups.flat();
    if (findings.length === 0) {
      throw new Error(
        "Found nothing to examine. For a host, give its agent's --config or --data-dir; for a gateway, set " +
          'FLEETFIND_URL and FLEETFIND_TOKEN, or FLEETFIND_REDIS_URL. To begin, run `fleetfind up`.',
      );
    }
    const lines = findings.map(({ check, ok, detail }) => `${ok ? 'ok  ' : 'FAIL'}  ${check}: ${detail}`);
    await print(`fleetfind ${VERSION} on Node ${process.versions.node}\n${lines.map(escapeLine).join('\n')}\n`);
    if (findings.some(({ ok }) => !ok)) process.exitCode = EXIT.error;
  });
}
