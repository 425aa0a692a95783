import type { Scope } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { generateKeyPairSync } from 'node:crypto';
import { linkSync, symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { addDirectory, searchContents } from '../testing/content-search';
import { closeEngines, TestEngine } from '../testing/test-engine';
import { SecretNames } from './secret-names';

afterAll(async () => {
  await closeEngines();
  removeTrees();
});

describe('by name', () => {
  const names = new SecretNames();

  it.each([
    '/etc/shadow',
    '/etc/shadow-',
    '/etc/gshadow.rpmsave',
    '/etc/tls.key.dpkg-old',
    '/etc/tls.key.12.bz2',
    '/etc/nginx/.htpasswd',
    '/etc/ssh/ssh_host_rsa_key',
    '/home/a/.ssh/id_ed25519',
    '/home/a/id_rsa.bak.20260301',
    '/etc/pki/tls/private/a.pem',
    '/opt/TLS.KEY',
    '/srv/.env',
    '/srv/.env.production',
    '/srv/.env~',
    '/srv/.env.swp',
    '/srv/#.env#',
    '/srv/.prod.env.swp',
    '/home/a/.aws/credentials',
    '/home/a/.aws/credentials.old',
    '/home/a/.aws/.credentials.swp',
    '/srv/a\nb/.kube/config',
    '/etc/kubernetes/admin.conf',
    '/home/a/.pgpass (1)',
    '/home/a/.my.cnf_bak',
    '/home/a/.bash_history.1.gz',
    '/home/a/.bash_history.alice',
    '/home/a/.pgpass.before-upgrade',
    '/home/a/.aws/credentials-work',
    '/home/a/.kube/prod.yaml',
    '/srv/kubeconfig.yaml',
    '/home/a/.config/containers/auth.json',
  ])('withholds %j', (path) => expect(names.isSecret(path)).toBe(true));

  it.each([
    '/etc/passwd',
    '/etc/my.cnf',
    '/etc/environment',
    '/home/a/.ssh/id_rsa.pub',
    '/etc/pki/tls/certs/a.pem',
    '/srv/.env.example',
    '/srv/credentials.js',
    '/srv/shadow.css',
    '/srv/kubeconfig.go',
    '/var/log/history.log',
    '/var/log/app.log.1',
  ])('leaves %j', (path) => expect(names.isSecret(path)).toBe(false));
});

it.each(['/srv/backup-*/**', 'backup-*/*', '**/backup-1/tok?n', '{backup-1/token,other}', 'TOKEN'])(
  'takes %s from the host',
  (glob) => {
    const names = new SecretNames({ add: [glob] });
    expect(['/srv/backup-1/token', '/srv/notes'].map((path) => names.isSecret(path))).toEqual([true, false]);
  },
);

describe('in a running engine', () => {
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
  const withheld = {
    '.env': 'A=1\n',
    'bundle.crt': `${'A'.repeat(5_000)}\n${key}`,
    'account.json': JSON.stringify({ private_key: key }),
    'key.gz': gzipSync(key),
    'wide.txt': Buffer.from(`\ufeff${key}`, 'utf16le'),
    'users.txt': `A:$6$salt$${'x'.repeat(86)}:19000::::::\n`,
    'saved-by-notepad.txt': `\ufeffA:$6$salt$${'x'.repeat(86)}\r\n`,
    'long-bundle.crt': `${'A\n'.repeat(100_000)}${key}`,
    'commented.conf': key.replace(/^/gm, '# '),
    'truncated.log': `${'\0'.repeat(2_000_000)}${key}`,
    'cluster.yaml': `users:\n- user:\n    client-key-data: ${Buffer.from(key).toString('base64')}\n`,
    'profile.ini': `[default]\naws_secret_access_key = ${'A'.repeat(40)}\n`,
    'data/token': 'A\n',
    'added.conf': 'A\n',
  };
  const readable = { 'code.js': "if (A === '-----BEGIN PRIVATE KEY-----') {}\n", 'public.key': key };
  const root = makeTree();
  const directory = addDirectory(root, { ...withheld, ...readable });
  const engine = new TestEngine([root], {
    privatePaths: [`${directory}/data`],
    secrets: { add: ['added.*'], allow: ['public.key', 'token', `${directory}/data/**`] },
  });
  const scope: Scope = { contents: true };
  const { signal } = new AbortController();

  async function expectWithheld(path: string) {
    const refusal = { code: 'secret', status: 403 };
    const sink = { opened: jest.fn(), bytes: jest.fn() };
    await expect(engine.engine.download({ kind: 'download', scope, path }, sink, signal)).rejects.toMatchObject(
      refusal,
    );
    for (const encoding of [undefined, 'utf-16be']) {
      const task = { kind: 'preview', scope, path, line: 2, before: 0, after: 5, encoding } as const;
      await expect(engine.engine.preview(task, signal)).rejects.toMatchObject(refusal);
    }
    expect(sink.opened).not.toHaveBeenCalled();
    // A miss must look like a match, or the contents could be guessed.
    for (const query of [
      { hash: true },
      { content: { pattern: 'a' } },
      { content: { pattern: 'not in it', absent: true } },
      { content: { pattern: 'not in it' } },
    ]) {
      const answer = await engine.search({ paths: [path], ...query });
      expect(answer).toMatchObject({ state: 'partial', hits: [], skipped: [{ reason: 'secret', count: 1 }] });
    }
  }

  it.each(Object.keys(withheld))('lists %s but never reads it out', async (name) => {
    const path = `${directory}/${name}`;
    expect((await engine.search({ paths: [path] })).files).toEqual([path]);
    await expectWithheld(path);
  });

  it('reads what only names a key, and what the host allows', async () => {
    const { details } = await searchContents(engine, directory, { pattern: 'a' });
    expect(Object.keys(details).sort()).toEqual(Object.keys(readable));
  });

  it('reports each secret among many files, though none matches', async () => {
    const many = addDirectory(root, {
      ...withheld,
      ...Object.fromEntries(Array.from({ length: 50 }, (_, index) => [index, ''])),
    });
    linkSync(`${many}/.env`, `${many}/data/hard`);
    const { skipped } = await searchContents(engine, many, { pattern: 'not in any' });
    // Here data/token is not private, and data/hard takes its place.
    expect(skipped).toMatchObject([{ reason: 'secret', count: Object.keys(withheld).length }]);
  });

  it('withholds through symbolic and hard links, and reads other hard links', async () => {
    const links = addDirectory(root, { plain: 'a\n' });
    linkSync(`${links}/plain`, `${links}/twin`);
    expect((await searchContents(engine, links, { pattern: 'a' })).printed).toEqual(['plain:1:a', 'twin:1:a']);
    symlinkSync(`${directory}/.env`, `${links}/soft`);
    linkSync(`${directory}/.env`, `${links}/hard`);
    linkSync(`${directory}/data/token`, `${links}/private`);
    for (const name of ['soft', 'hard', 'private']) await expectWithheld(`${links}/${name}`);
  });
});
