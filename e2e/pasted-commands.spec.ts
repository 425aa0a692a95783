import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { spawnSync } from 'node:child_process';
import { chmodSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

const HOUR_MS = 3_600_000;
let fleet: TestFleet;
let root: string;

beforeAll(async () => {
  root = makeTree({
    'app/main.py': 'import os\n# TODO: a+b\n',
    'app/Main.PY': 'todo later\n',
    'app/vendor/lib.py': 'aab\nTODO\n',
    'logs/nginx/access.log': 'GET /a|b\n',
    'logs/old/nginx-error.log': 'x'.repeat(1_025),
    'logs/redis.log': 'x'.repeat(1_024),
    'logs/price.txt': 'costs $5 [net]\\\n',
    'logs/empty.txt': '',
  });
  for (const [file, hours] of [
    ['app/main.py', 30],
    ['logs/redis.log', 60],
    ['logs/price.txt', 80],
  ] as const) {
    const time = new Date(Date.now() - hours * HOUR_MS);
    utimesSync(join(root, file), time, time);
  }
  chmodSync(join(root, 'app/main.py'), 0o757);
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } } });
});

afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const filesFor = async (message: string) =>
  (await fleet.search({ message }))
    .of('result')
    .map(({ file }) => file)
    .toSorted();

it.each([
  'find ROOT -name "*.py"',
  'find ROOT -iname "*nginx*"',
  'find ROOT -type f -mtime +1',
  'find ROOT -type f -mtime 1',
  'find ROOT -type f -size 1k',
  'find ROOT -type f -size -1k',
  'find ROOT -type f -perm -o+w',
  'find ROOT -name vendor -prune -o -type f ! -name "*.log" -print',
  'find ROOT -iname "*.py" -exec grep -l TODO {} +',
  'find ROOT -name "*.PY" -print0 | xargs -0 grep -il TODO',
  'grep -rl "a+b" ROOT',
  'grep -rlE "a+b" ROOT',
  'grep -rl "a|b" ROOT',
  String.raw`grep -rl '^aab\|later$' ROOT`,
  String.raw`grep -rl '$5 [[]net[]][\]' ROOT`,
  'grep -rlw -e os -e aa ROOT --exclude-dir=logs',
  'grep -rlv o ROOT --include="*.py"',
  'grep -rL TODO ROOT/app',
])('finds the same files as the real %s', async (template) => {
  const command = template.replace('ROOT', root);
  const expected = spawnSync('sh', ['-c', command], { encoding: 'utf8' }).stdout.split('\n').filter(Boolean);
  expect(expected).not.toEqual([]);
  expect(await filesFor(command)).toEqual(expected.toSorted());
});

it("finds a program's logs by their own name and by their directory's", async () => {
  expect(await filesFor(`web 机器上 ${root}/logs 里最近 3 天改过的 nginx 日志`)).toEqual([
    join(root, 'logs/nginx/access.log'),
    join(root, 'logs/old/nginx-error.log'),
  ]);
});
