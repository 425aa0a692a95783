import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cleanEnvironment, makeTree, removeTrees, until } from '@fleetfind/testkit';
import { descendantsOf, stillAlive, succeed } from '../operating/commands';

let running: ChildProcess | undefined;

/** What npm passes to its scripts would point an inner npm at this checkout. */
const OUTSIDE = {
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^npm_(?!config_registry)/.test(name))
      .map((name) => [name, undefined]),
  ),
  PATH: process.env['PATH']?.replaceAll(/[^:]*node_modules[^:]*:/g, ''),
};

async function freshClone() {
  const dir = makeTree();
  await succeed(['git', 'clone', '--quiet', process.cwd(), dir]);
  return dir;
}

async function expectItServes(up: string[], client: string[], cwd: string) {
  const root = makeTree({ 'nginx/site.conf': 'listen 443 ssl;\n', 'nginx/other.conf': '' });
  const env = { ...OUTSIDE, XDG_DATA_HOME: makeTree() };
  const args = [...up.slice(1), '--port', '0', '--root', root];
  const child = (running = spawn(up[0]!, args, { cwd, env: { ...cleanEnvironment(), ...env }, detached: true }));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await until(() => child.exitCode !== null || output.includes('#code='), 500_000);
  expect(output).toContain('Sign in: http://127.0.0.1:');

  const url = /Sign in: (\S+)\/#/.exec(output)![1];
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(`${url}/`)).text())![1]!;
  expect((await fetch(new URL(script, url))).headers.get('content-type')).toContain('javascript');
  expect(await succeed([...client, 'ask', '找包含listen 443的文件'], env, cwd)).toContain(`${root}/nginx/site.conf`);

  const family = [child.pid!, ...descendantsOf(child.pid!)];
  // As a terminal sends Ctrl-C: to the whole foreground group.
  process.kill(-child.pid!, 'SIGINT');
  await once(child, 'close');
  await until(() => stillAlive(family).length === 0);
}

afterEach(() => {
  if (running?.exitCode === null && running.signalCode === null) process.kill(-running.pid!, 'SIGKILL');
  removeTrees();
});

it('npm start is enough in a fresh clone', async () => {
  const clone = await freshClone();
  await expectItServes(['npm', 'start', '--'], ['npx', '--no-install', 'fleetfind'], clone);
  expect(await succeed(['git', 'status', '--porcelain'], {}, clone)).toBe('');
});

it('the tarball of npm pack works when installed globally', async () => {
  const [clone, prefix] = [await freshClone(), makeTree()];
  await succeed(['npm', 'pack', '--pack-destination', prefix], OUTSIDE, clone);
  await succeed(['npm', 'install', '--global', '--prefix', prefix, `./${readdirSync(prefix)[0]}`], OUTSIDE, prefix);
  rmSync(clone, { recursive: true });
  await expectItServes([`${prefix}/bin/fleetfind`, 'up'], [`${prefix}/bin/fleetfind`], prefix);
  expect(existsSync(`${prefix}/lib/node_modules/fleetfind/node_modules/rolldown`)).toBe(false);
});

it('a git URL works as a dependency', async () => {
  const project = makeTree();
  writeFileSync(`${project}/package.json`, '{}');
  await succeed(['npm', 'install', `git+file://${await freshClone()}`], OUTSIDE, project);
  const command = `${project}/node_modules/.bin/fleetfind`;
  await expectItServes([command, 'up'], [command], project);
});
