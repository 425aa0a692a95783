import 'reflect-metadata';
import { createPrivateKey, KeyObject, randomBytes, X509Certificate } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { domainToASCII } from 'node:url';
import { DAY_MS } from '@fleetfind/contracts';
import * as x509 from '@peculiar/x509';
import { certifies } from './operator-tls';
import { readIfPresent, writePrivately } from './private-files';

interface KeyedCertificate {
  cert: string;
  key: string;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const CA_DAYS = 20 * 365;
/** Apple's systems refuse a server certificate that lasts more than 825 days. */
const SERVER_DAYS = 820;
const RENEW_DAYS = 730;

function validFor(days: number): { notBefore: Date; notAfter: Date } {
  // From yesterday, for hosts whose clocks are behind.
  return { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + days * DAY_MS) };
}

function newKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function asPem(certificate: x509.X509Certificate, keys: CryptoKeyPair): KeyedCertificate {
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: `${certificate.toString('pem')}\n`, key };
}

async function makeAuthority(): Promise<KeyedCertificate> {
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=fleetfind CA ${randomBytes(4).toString('hex')}`,
    ...validFor(CA_DAYS),
    keys,
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return asPem(certificate, keys);
}

function generalName(value: string): x509.JsonGeneralName {
  return { type: isIP(value) ? 'ip' : 'dns', value };
}

async function issue(authority: KeyedCertificate, names: string[]): Promise<KeyedCertificate> {
  const issuer = new x509.X509Certificate(authority.cert);
  const signingKey = new Uint8Array(createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' }));
  const keys = await newKeys();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: 'CN=fleetfind',
    issuer: issuer.subjectName,
    ...validFor(SERVER_DAYS),
    publicKey: keys.publicKey,
    signingKey: await crypto.subtle.importKey('pkcs8', signingKey, ALGORITHM, false, ['sign']),
    signingAlgorithm: ALGORITHM,
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension(names.map(generalName)),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
  });
  const { cert, key } = asPem(certificate, keys);
  return { cert: cert + authority.cert, key };
}

async function load(stem: string): Promise<KeyedCertificate | undefined> {
  const [cert, key] = await Promise.all([readIfPresent(`${stem}.crt`), readIfPresent(`${stem}.key`)]);
  return cert && key ? { cert, key } : undefined;
}

async function store(stem: string, pair: KeyedCertificate): Promise<KeyedCertificate> {
  await writePrivately(`${stem}.key`, pair.key);
  await writePrivately(`${stem}.crt`, pair.cert);
  return pair;
}

function stillServes({ cert, key }: KeyedCertificate, authority: KeyedCertificate, names: string[]): boolean {
  const certificate = new X509Certificate(cert);
  return (
    certificate.checkPrivateKey(createPrivateKey(key)) &&
    certificate.checkIssued(new X509Certificate(authority.cert)) &&
    Date.parse(certificate.validTo) > Date.now() + RENEW_DAYS * DAY_MS &&
    names.every((name) => certifies(cert, name))
  );
}

function certifiable(name: string): string {
  const ascii = isIP(name) ? name : domainToASCII(name);
  if (ascii === '' || name.includes('/')) throw new Error(`"${name}" is neither a host name nor an IP address.`);
  return ascii;
}

/** A certificate for `names` from the CA in `dir`. The CA is made once, as hosts pin it; the rest as needed. */
export async function privateCertificate(dir: string, names: string[]): Promise<{ tls: KeyedCertificate; ca: string }> {
  const wanted = [...new Set(names.map(certifiable))];
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const [caStem, serverStem] = [join(dir, 'ca'), join(dir, 'server')];
  let authority = await load(caStem);
  if (!authority && (await readIfPresent(`${caStem}.crt`))) {
    throw new Error(`${caStem}.key is missing. Restore it, or remove ${caStem}.crt and enrol every host again.`);
  }
  authority ??= await store(caStem, await makeAuthority());
  const last = await load(serverStem);
  const kept = last && stillServes(last, authority, wanted) ? last : undefined;
  return { tls: kept ?? (await store(serverStem, await issue(authority, wanted))), ca: authority.cert };
}

export async function runCertificate(dir: string, names: string[]): Promise<void> {
  const { tls } = await privateCertificate(dir, names);
  const { subjectAltName, validTo } = new X509Certificate(tls.cert);
  console.log(`${join(dir, 'server.crt')} is good for ${subjectAltName} until ${validTo}.`);
}
