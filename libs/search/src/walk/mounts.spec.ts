import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { MountTable } from '../sys/mount-table';
import { closeEngines, TestEngine } from '../testing/test-engine';

const IS_ROOT = process.getuid?.() === 0;
const UNSHARE = IS_ROOT ? 'unshare -m' : 'unshare -Urm';
const allows = (command: string): boolean => spawnSync('sh', ['-c', `${UNSHARE} ${command}`]).status === 0;

const servers: ChildProcess[] = [];

afterEach(async () => {
  await closeEngines();
  for (const server of servers.splice(0)) server.kill('SIGKILL');
});
afterAll(removeTrees);

/** Arguments for nsenter that run a script in the engine's own mount namespace. */
async function inside(engine: TestEngine, script: string): Promise<string[]> {
  const user = IS_ROOT ? [] : ['-U', '--preserve-credentials'];
  return ['-t', String(await engine.pid()), '-m', ...user, 'sh', '-ec', script];
}

async function run(engine: TestEngine, script: string): Promise<void> {
  execFileSync('nsenter', await inside(engine, script));
}

async function mountRemote(engine: TestEngine, path: string, source: string): Promise<ChildProcess> {
  const script = `exec 3<>/dev/fuse
    mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 remote '${path}'
    exec '${process.execPath}' '${resolve('libs/search/src/testing/fuse-server.mjs')}' '${source}'`;
  const server = spawn('nsenter', await inside(engine, script), { stdio: ['ignore', 'pipe', 'inherit'] });
  servers.push(server);
  await once(server.stdout, 'data');
  return server;
}

test('the mount table tells kinds apart, and leaves out mounts that others cover', () => {
  const table = new MountTable(
    [
      '20 30 0:4 / /proc rw - proc proc rw',
      '30 1 8:1 / / rw shared:1 - xfs /dev/sda1 rw',
      '31 30 0:40 / /net rw - autofs auto.net rw',
      '32 30 0:41 / /data/old rw - nfs4 filer:/old rw',
      '33 30 8:2 / /data rw - ext4 /dev/sda2 rw',
      '34 30 0:42 / /my\\040share rw - autofs systemd-1 rw',
      '35 34 0:43 / /my\\040share rw - cifs //filer/share rw',
      '36 33 8:3 / /data/new rw - novelfs /dev/sda3 rw',
    ].join('\n'),
  );
  const paths = ['/etc', '/proc/1', '/net/host', '/data/old', '/my share/a', '/data/new'];
  const kinds = paths.map((path) => table.mountOf(path).kind);
  expect(kinds).toEqual(['watchable', 'virtual', 'virtual', 'watchable', 'remote', 'local']);
});

test('/proc is not entered, even as a root', async () => {
  const answer = await new TestEngine(['/proc']).search({});
  expect(answer).toMatchObject({ state: 'partial', files: [], skipped: [{ reason: 'mount', samples: ['/proc'] }] });
});

// Most containers forbid mounting altogether.
if (allows('mount -t tmpfs none /mnt')) {
  test('a new local mount is searched, and what it covered returns when it goes', async () => {
    const root = makeTree({ 'disk/covered': '', 'bound/': '', 'other/file': '' });
    const engine = new TestEngine([root], { through: UNSHARE });
    await run(engine, `cd ${root}; mount -t tmpfs none disk; mkdir disk/d; touch disk/d/new; mount --bind other bound`);
    const mounted = await engine.search({});
    expect(mounted.files).toEqual([`${root}/bound/file`, `${root}/disk/d/new`, `${root}/other/file`]);
    expect(mounted.state).toBe('complete');
    expect((await engine.search({ maxDepth: 2 })).files).toEqual([`${root}/bound/file`, `${root}/other/file`]);

    writeFileSync(`${root}/other/second`, '');
    expect((await engine.search({ names: ['second'] })).files).toHaveLength(2);

    await run(engine, `cd ${root}; umount disk bound`);
    expect((await engine.search({ exclude: ['other'] })).files).toEqual([`${root}/disk/covered`]);
  });

  test("a chroot's /proc is reported and not entered", async () => {
    const root = makeTree({ 'chroot/proc/': '', 'chroot/file': '' });
    const engine = new TestEngine([root], { through: UNSHARE });
    await run(engine, `mount --rbind /proc ${root}/chroot/proc`);
    for (const paths of [undefined, [`${root}/*/*`], [`${root}/chroot/file`, `${root}/chroot/proc/1`]]) {
      const answer = await engine.search({ paths });
      expect(answer).toMatchObject({
        state: 'partial',
        files: [`${root}/chroot/file`],
        skipped: [{ reason: 'mount', count: 1 }],
      });
    }
    const shallow = await engine.search({ type: 'directory', maxDepth: 2 });
    expect(shallow).toMatchObject({ state: 'partial', skipped: [{ reason: 'mount', count: 1 }] });
  });

  if (allows('sh -c ": <>/dev/fuse"')) {
    test('a network mount that is no root is never touched', async () => {
      const root = makeTree({ 'share/': '', local: '' });
      const engine = new TestEngine([root], { through: UNSHARE });
      (await mountRemote(engine, `${root}/share`, makeTree({ far: '' }))).kill('SIGSTOP');
      const skipped = [{ reason: 'mount', samples: [`${root}/share`] }];
      expect(await engine.search({ type: 'any' })).toMatchObject({
        state: 'partial',
        files: [`${root}/local`],
        skipped,
      });
      expect(await engine.search({ totals: { by: 'host' } })).toMatchObject({ state: 'partial', skipped });
      expect(await engine.search({ paths: [`${root}/share/far`] })).toMatchObject({ state: 'partial', files: [] });
    });

    test('a root that hangs before it was ever seen is reported, not taken for missing', async () => {
      const root = makeTree({ 'share/': '' });
      const engine = new TestEngine([`${root}/share/logs`], { through: UNSHARE });
      (await mountRemote(engine, `${root}/share`, makeTree())).kill('SIGSTOP');
      const scope = { contents: false, paths: [root] };
      for (const paths of [undefined, [`${root}/share/logs/app`]]) {
        expect(await engine.search({ paths }, { scope })).toMatchObject({
          state: 'partial',
          skipped: [{ reason: 'mount' }],
        });
      }
    });

    test('a network root is read live, and when it hangs it stalls neither other searches nor shutdown', async () => {
      const root = makeTree({ 'share/': '', 'local/near': '' });
      const source = makeTree({ far: '' });
      const engine = new TestEngine([root, `${root}/share`], { through: UNSHARE });
      const server = await mountRemote(engine, `${root}/share`, source);
      expect(await engine.search({})).toMatchObject({
        state: 'complete',
        files: [`${root}/local/near`, `${root}/share/far`],
      });
      writeFileSync(`${source}/new`, '');
      expect((await engine.search({ paths: [root], names: ['new', 'share'], type: 'any' })).files).toEqual([
        `${root}/share`,
        `${root}/share/new`,
      ]);

      server.kill('SIGSTOP');
      let ended = 0;
      const stuck = Array.from({ length: 30 }, () =>
        engine.search({ paths: [`${root}/share`] }).finally(() => ended++),
      );
      const local = await engine.search({ paths: [`${root}/local`] });
      expect([local.state, local.files, ended]).toEqual(['complete', [`${root}/local/near`], 0]);
      for (const answer of await Promise.all(stuck))
        expect(answer).toMatchObject({ state: 'partial', skipped: [{ reason: 'mount' }] });
      expect(await engine.search({})).toMatchObject({ state: 'partial', files: [`${root}/local/near`] });

      server.kill('SIGCONT');
      let answer = await engine.search({});
      while (answer.state !== 'complete') answer = await engine.search({});
      expect(answer.files).toHaveLength(3);

      server.kill('SIGSTOP');
      const cutShort = engine.search({ paths: [`${root}/share`] });
      await engine.search({ paths: [`${root}/local`] });
      await engine.close();
      expect((await cutShort).state).toBe('failed');
    });
  }
}
