import { X509Certificate } from 'node:crypto';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { certifies, readOperatorTls } from './operator-tls';
import { privateCertificate } from './private-ca';

afterAll(removeTrees);

async function issued() {
  const dir = makeTree();
  const made = await privateCertificate(dir, ['find.example.com']);
  return { dir, ...made, flags: { tlsCert: `${dir}/server.crt`, tlsKey: `${dir}/server.key`, tlsCa: `${dir}/ca.crt` } };
}

it('keeps the CA for good, and the certificate until a name is added', async () => {
  const { dir, tls, ca } = await issued();
  expect(await privateCertificate(dir, ['find.example.com'])).toEqual({ tls, ca });

  const wider = await privateCertificate(dir, ['10.0.0.7', 'fd00::7', '文件.example']);
  expect(wider.ca).toBe(ca);
  expect(new X509Certificate(wider.tls.cert).verify(new X509Certificate(ca).publicKey)).toBe(true);
  const hosts = ['10.0.0.7', 'fd00::7', new URL('https://文件.example').hostname, '10.0.0.8'];
  expect(hosts.map((host) => certifies(wider.tls.cert, host))).toEqual([true, true, true, false]);
  expect(statSync(`${dir}/ca.key`).mode & 0o777).toBe(0o600);
});

it('never replaces a CA that hosts may have pinned', async () => {
  const { dir, ca } = await issued();
  rmSync(`${dir}/ca.key`);
  await expect(privateCertificate(dir, ['other'])).rejects.toThrow('ca.key is missing');
  expect(readFileSync(`${dir}/ca.crt`, 'utf8')).toBe(ca);
});

it("finds the CA of an operator's certificate in its chain or in a file of its own", async () => {
  const { flags, ca, tls } = await issued();
  const root = new X509Certificate(ca).toString();
  expect((await readOperatorTls({ ...flags, tlsCa: undefined })).ca).toBe(root);

  writeFileSync(flags.tlsCert, new X509Certificate(tls.cert).toString().replaceAll('\n', '\r\n'));
  expect((await readOperatorTls({ ...flags, tlsCa: undefined })).ca).toBeUndefined();
  expect((await readOperatorTls(flags)).ca).toBe(root);
});

it('refuses files that do not belong together', async () => {
  const [{ flags }, { flags: other }] = [await issued(), await issued()];
  await expect(readOperatorTls({ ...flags, tlsKey: other.tlsKey })).rejects.toThrow('is not the key');
  await expect(readOperatorTls({ ...flags, tlsCa: other.tlsCa })).rejects.toThrow('was not issued by the CA');
  await expect(readOperatorTls({ ...flags, tlsCert: flags.tlsKey })).rejects.toThrow('holds no certificate');
  await expect(readOperatorTls({ tlsCert: flags.tlsCert })).rejects.toThrow('go together');
});
