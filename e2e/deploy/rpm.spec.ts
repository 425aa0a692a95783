import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, copyFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { JoinToken } from '@fleetfind/contracts';
import { findOnPath } from '@fleetfind/redis-server';
import { cleanEnvironment, makeTree, removeTrees, startFleet, until, type TestFleet } from '@fleetfind/testkit';
import { descendantsOf, run, succeed } from '../operating/commands';

const UNIT = readFileSync('deploy/systemd/fleetfind-agent.service', 'utf8');
const setting = (name: string) => new RegExp(`^${name}=(.*)$`, 'm').exec(UNIT)![1]!;

let rpm: string;
let fleet: TestFleet;
let stopAgent: (() => Promise<unknown>) | undefined;

const joinToken = () => fleet.json<JoinToken>('/api/join-tokens', { body: {} });

/** The start of a command that runs the rest after `mounts`, in a mount namespace of its own. */
const withMounts = (mounts: string) => ['unshare', '--mount', 'sh', '-ec', `${mounts}\nexec "$@"`, 'sh'];

/** A host to install on: this machine, with every change kept in a temporary layer, and without a running systemd. */
function scratchHost() {
  const layers = makeTree({ 'home/': '' });
  const overlays = ['etc', 'usr', 'var'].map((dir) => {
    for (const part of ['upper', 'work']) mkdirSync(`${layers}/${part}/${dir}`, { recursive: true, mode: 0o755 });
    return `mount -t overlay -o lowerdir=/${dir},upperdir=${layers}/upper/${dir},workdir=${layers}/work/${dir} none /${dir}`;
  });
  return withMounts([...overlays, 'mount -t tmpfs none /run', `mount --bind ${layers}/home ~root`].join('\n'));
}

async function startAgent([program = '', ...args]: string[], env = {}) {
  const agent = spawn(program, args, { env: { ...cleanEnvironment(), ...env }, cwd: '/' });
  const exited = once(agent, 'exit');
  stopAgent = () => (agent.kill(), exited);
  let output = '';
  for (const stream of [agent.stdout, agent.stderr]) stream.on('data', (text) => (output += text));
  await until(() => agent.exitCode !== null || output.includes('serving as'));
  expect(output).toContain('serving as');
  return agent.pid!;
}

/** The unit's command with the unit's user and capability, on a read-only system. */
function asTheUnitRunsIt(host: string[]) {
  const writable = setting('ReadWritePaths');
  const readOnly = withMounts(`mount --bind ${writable} ${writable}
    for dir in / /etc /usr /var; do mount -o remount,bind,ro $dir; done`);
  const only = `-all,+${setting('AmbientCapabilities').replace('CAP_', '').toLowerCase()}`;
  const rights = [`--reuid=${setting('User')}`, `--regid=${setting('Group')}`, '--clear-groups', '--no-new-privs'];
  const capabilities = ['inh-caps', 'ambient-caps', 'bounding-set'].map((set) => `--${set}=${only}`);
  return [...host, ...readOnly, 'setpriv', ...rights, ...capabilities, ...setting('ExecStart').split(' ')];
}

beforeAll(async () => {
  if (process.getuid?.() !== 0) throw new Error('These tests make namespaces and mounts. Run them as root.');
  rpm = (await succeed([process.execPath, 'deploy/rpm/build.mjs', makeTree()])).trim();
  fleet = await startFleet();
});
afterEach(() => stopAgent?.());
afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

it("asks for nothing that EL7's rpm lacks, and offers none of its libraries to the system", async () => {
  const needs = (await succeed(['rpm', '-qp', '--requires', rpm])).trim().split('\n');
  const known =
    /^(\/bin\/sh|glibc|systemd|util-linux|shadow-utils|config\(|rpmlib\((CompressedFileNames|FileDigests|PayloadFilesHavePrefix)\))/;
  expect(needs.filter((need) => !known.test(need))).toEqual([]);
  expect(await succeed(['rpm', '-qp', '--provides', rpm])).not.toContain('.so');
});

it('serves names and contents from a system that holds only glibc 2.17 and a shell', async () => {
  const glibc = `${makeTree()}/env`;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  await succeed(['micromamba', 'create', '-y', '-q', '-p', glibc, ...channel, 'sysroot_linux-64=2.17']);
  const system = makeTree({
    'var/log/a.log.gz': gzipSync('旧的 error\n'),
    'var/log/b.log': 'an error\n',
    'bin/': '',
    'proc/': '',
    'dev/': '',
  });
  await succeed(['cp', '-a', `${glibc}/x86_64-conda-linux-gnu/sysroot/lib64/.`, `${system}/lib64`]);
  copyFileSync(findOnPath('busybox')!, `${system}/bin/busybox`);
  for (const name of ['sh', 'id']) symlinkSync('busybox', `${system}/bin/${name}`);
  await succeed(['sh', '-ec', 'rpm2cpio "$0" | cpio -idm --quiet', rpm], {}, system);

  const chroot = [
    ...withMounts(`mount -t proc none ${system}/proc; mount --rbind /dev ${system}/dev`),
    'chroot',
    system,
  ];
  const node = '/usr/lib/fleetfind-agent/bin/node /usr/lib/fleetfind-agent/dist/fleetfind.js'.split(' ');
  const enrol = [
    'agent',
    '--config',
    '/etc/fleetfind/agent.yaml',
    '--join',
    fleet.url,
    '--name',
    'el7',
    '--enrol-only',
  ];
  await succeed([...chroot, ...node, ...enrol], { FLEETFIND_JOIN_TOKEN: (await joinToken()).token });
  const pid = await startAgent([...chroot, ...setting('ExecStart').split(' ')], {
    PATH: `/bin:${process.env['PATH']}`,
  });

  const found = await fleet.search({ query: { hosts: ['el7'], paths: ['/var/log'], content: { pattern: 'error' } } });
  expect([found.files, found.states]).toEqual([['/var/log/a.log.gz', '/var/log/b.log'], { el7: 'complete' }]);
  const engine = descendantsOf(pid).map((child) => readFileSync(`/proc/${child}/maps`, 'utf8'));
  expect(engine.find((maps) => maps.includes('koffi.node'))).toContain('libc-2.17.so');
});

it('installs, enrols with the pasted line, passes systemd-analyze, and erases', async () => {
  const host = scratchHost();
  await succeed([...host, 'rpm', '-i', '--nodeps', rpm]);
  const line = `${(await joinToken()).command} --name pasted`;
  expect(await succeed([...host, 'sh', '-c', line], { PATH: '/usr/sbin:/usr/bin' })).toContain('enrolled as pasted');
  expect(await succeed([...host, 'systemctl', 'is-enabled', 'fleetfind-agent'])).toBe('enabled\n');
  expect(await succeed([...host, 'stat', '-c', '%U %a', '/var/lib/fleetfind-agent/identity.json'])).toBe(
    'fleetfind 600\n',
  );

  const units = makeTree();
  cpSync('deploy/systemd', units, { recursive: true });
  await succeed([...host, 'ln', '-sf', '/usr/bin/fleetfind', '/usr/local/bin/fleetfind']);
  for (const unit of [
    'fleetfind-agent',
    'fleetfind-agent@2',
    `${units}/fleetfind-gateway@8080`,
    `${units}/fleetfind`,
  ]) {
    const { status, output } = await run([...host, 'systemd-analyze', 'verify', `${unit}.service`]);
    expect([unit, status, output.split('\n').filter((complaint) => complaint.includes('fleetfind'))]).toEqual([
      unit,
      0,
      [],
    ]);
  }

  await succeed([...host, 'rpm', '-e', 'fleetfind-agent']);
  expect((await run([...host, 'ls', '/usr/lib/fleetfind-agent'])).output).toContain('No such file');
});

it("the Ansible role enrols a host once, and the unit's rights suffice to read what only root may", async () => {
  const host = scratchHost();
  const root = makeTree({ 'secure/messages': 'session opened\n' });
  chmodSync(`${root}/secure/messages`, 0o600);
  const variables = `${makeTree()}/variables.json`;
  const config = { name: 'by-role', roots: [root, '/etc/fleetfind'], labels: { role: 'web' } };
  const role = { fleetfind_url: fleet.url, fleetfind_rpm: rpm, fleetfind_rpm_options: ['--nodeps'] };
  writeFileSync(variables, JSON.stringify({ ...role, fleetfind_agent_config: config }));
  const playbook = ['/usr/bin/ansible-playbook', '-v', '-c', 'local', '-i', 'localhost,', '-e', `@${variables}`];
  const play = (token: string) =>
    run([...host, ...playbook, 'deploy/ansible/agents.yml'], { FLEETFIND_JOIN_TOKEN: token, LC_ALL: 'C.UTF-8' });

  expect(await play('wrong')).toMatchObject({ status: 2, output: expect.stringMatching(/join token/) });
  const { token } = await joinToken();
  const first = await play(token);
  expect(first).toMatchObject({ status: 0, output: expect.not.stringContaining(token) });
  expect((await play('')).output).toMatch(/changed=0 .*failed=0/);

  await startAgent(asTheUnitRunsIt(host));
  const found = await fleet.search({
    query: { hosts: ['role=web'], content: { pattern: 'session|roots', regex: true } },
  });
  expect(found.files).toEqual([`${root}/secure/messages`]);
  expect(found.of('host')[0]?.skipped).toEqual([
    { reason: 'secret', count: 1, samples: ['/etc/fleetfind/agent.yaml'] },
  ]);
});
