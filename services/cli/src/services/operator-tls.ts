import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { isIP } from 'node:net';
import { messageOf } from '@fleetfind/contracts';

export interface TlsFlags {
  tlsCert?: string;
  tlsKey?: string;
  tlsCa?: string;
}

/** All PEM. */
export interface TlsMaterial {
  tls?: { cert: string; key: string };
  ca?: string;
}

async function readPem<T>(setting: string, file: string, parse: (pem: string) => T): Promise<T> {
  try {
    return parse(await readFile(file, 'utf8'));
  } catch (error) {
    throw new Error(`${setting} ${file} must be a readable, unencrypted PEM file: ${messageOf(error)}`);
  }
}

export function readCertificates(setting: string, file: string): Promise<[X509Certificate, ...X509Certificate[]]> {
  return readPem(setting, file, (pem) => {
    const [first, ...rest] = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
    if (!first) throw new Error('it holds no certificate');
    return [new X509Certificate(first), ...rest.map((block) => new X509Certificate(block))];
  });
}

function isRoot(certificate: X509Certificate): boolean {
  return certificate.subject === certificate.issuer;
}

/** Reads the operator's certificate, and refuses what would only fail later, on the hosts. */
export async function readOperatorTls({ tlsCert, tlsKey, tlsCa }: TlsFlags): Promise<TlsMaterial> {
  const authorities = tlsCa ? await readCertificates('--tls-ca', tlsCa) : [];
  if (tlsCa && !authorities.some(isRoot)) throw new Error(`--tls-ca ${tlsCa} holds no root CA. Add the root to it.`);
  if (!tlsCert && !tlsKey) return { ca: authorities.find(isRoot)?.toString() };
  if (!tlsCert || !tlsKey) throw new Error('--tls-cert and --tls-key go together. Give both.');

  const [leaf, ...rest] = await readCertificates('--tls-cert', tlsCert);
  const key = await readPem('--tls-key', tlsKey, createPrivateKey);
  if (!leaf.checkPrivateKey(key)) throw new Error(`${tlsKey} is not the key of the first certificate in ${tlsCert}.`);
  if (Date.parse(leaf.validTo) < Date.now()) throw new Error(`${tlsCert} expired on ${leaf.validTo}. Renew it.`);

  const chain = [leaf];
  let top = leaf;
  for (;;) {
    const issuer = [...authorities, ...rest].find((other) => !chain.includes(other) && top.verify(other.publicKey));
    if (isRoot(top) || !issuer) break;
    chain.push((top = issuer));
  }
  if (tlsCa && !authorities.some((authority) => isRoot(authority) && authority.raw.equals(top.raw))) {
    throw new Error(`${tlsCert} was not issued by the CA in ${tlsCa}, or an intermediate certificate is missing.`);
  }
  return {
    tls: { cert: chain.join(''), key: key.export({ type: 'pkcs8', format: 'pem' }).toString() },
    ca: isRoot(top) ? top.toString() : undefined,
  };
}

/** The first name in a certificate that a URL can use. */
export function certifiedName(cert: string): string | undefined {
  return /(?:^|, )(?:DNS|IP Address):([^*,][^,]*)/.exec(new X509Certificate(cert).subjectAltName ?? '')?.[1];
}

export function certifies(cert: string, host: string): boolean {
  const certificate = new X509Certificate(cert);
  return (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host)) !== undefined;
}
