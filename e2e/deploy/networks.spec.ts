import { makeTree, removeTrees } from '@fleetfind/testkit';
import { COMMAND, run, startService, startUp, stopServices, succeed } from '../operating/commands';

/** Three network namespaces, joined to each other and to nothing else. */
const [HUB, ...HOSTS] = ['hub', 'a', 'b'].map((name) => `fleetfind-${process.pid}-${name}`) as [string, string, string];
const HUB_ADDRESS = '192.0.2.1';

const inside = (namespace: string) => ['ip', 'netns', 'exec', namespace];
const ip = (line: string) => succeed(['ip', ...line.split(' ')]);
const asAdmin = (dataDir: string, ...args: string[]) =>
  succeed([...inside(HUB), ...COMMAND, ...args], { FLEETFIND_DATA_DIR: dataDir });

async function startHub() {
  const dir = makeTree();
  const up = await startUp(dir, ['--listen', '0.0.0.0', '--name', 'hub', '--root', makeTree()], {}, inside(HUB));
  const [, token, url] = /FLEETFIND_JOIN_TOKEN=(\S+) fleetfind agent --join (\S+)/.exec(
    await asAdmin(dir, 'join-token'),
  )!;
  return { dir, up, url: url!, env: { FLEETFIND_JOIN_TOKEN: token } };
}

beforeAll(async () => {
  for (const namespace of [HUB, ...HOSTS]) {
    await ip(`netns add ${namespace}`);
    await ip(`-n ${namespace} link set lo up`);
  }
  await ip(`-n ${HUB} link add lan up type bridge`);
  await ip(`-n ${HUB} address add ${HUB_ADDRESS}/24 dev lan`);
  for (const [index, host] of HOSTS.entries()) {
    await ip(`-n ${HUB} link add port${index} master lan up type veth peer name eth0 netns ${host}`);
    await ip(`-n ${host} address add 192.0.2.${10 + index}/24 dev eth0`);
    await ip(`-n ${host} link set eth0 up`);
  }
});
afterEach(stopServices);
afterAll(async () => {
  for (const namespace of [HUB, ...HOSTS]) await run(['ip', 'netns', 'delete', namespace]);
  removeTrees();
});

it('hosts on other networks join over TLS with the printed line, answer, and outlast a restart', async () => {
  const { dir, up, url, env } = await startHub();
  expect(url).toMatch(`https://${HUB_ADDRESS}:`);
  for (const host of HOSTS) {
    const flags = ['--join', url, '--name', host, '--root', makeTree({ 'a.log': '' }), '--data-dir', makeTree()];
    const agent = startService(['agent', ...flags], env, inside(host));
    await agent.waitFor(() => agent.output.includes('serving as'));
  }
  const hostsWithHits = async () => {
    const events = (await asAdmin(dir, 'find', '--name', 'a.log', '--json')).trim().split('\n');
    return events.map((line) => JSON.parse(line)).flatMap(({ type, host }) => (type === 'result' ? [host] : []));
  };
  expect(new Set(await hostsWithHits())).toEqual(new Set(HOSTS));

  const redisPort = /rediss:\S+:(\d+)/.exec(up.process.output)![1]!;
  const inClear = `net.connect(${redisPort}, '${HUB_ADDRESS}').on('error', () => {}).end('PING\\r\\n').pipe(process.stdout)`;
  expect(await succeed([...inside(HOSTS[0]), process.execPath, '-e', inClear])).not.toContain('NOAUTH');

  await up.process.stop();
  up.process.start();
  await up.process.waitFor(async () => (await hostsWithHits()).length === HOSTS.length);
});

it('a host refuses a gateway whose CA its token does not pin', async () => {
  const [genuine, other] = [await startHub(), await startHub()];
  const join = [...inside(HOSTS[0]), ...COMMAND, 'agent', '--join', other.url, '--name', 'a', '--data-dir', makeTree()];
  const refusal = await run(join, genuine.env);
  expect(refusal).toMatchObject({ status: 2, output: expect.stringContaining('not the one that the join token pins') });

  const unpinned = await run(join, { FLEETFIND_JOIN_TOKEN: other.env.FLEETFIND_JOIN_TOKEN?.split('.')[0] });
  expect(unpinned).toMatchObject({ status: 2, output: expect.stringContaining('certificate') });
  expect((await asAdmin(other.dir, 'hosts', '--json')).trim().split('\n')).toHaveLength(1);
});
