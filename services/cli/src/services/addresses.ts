import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { BlockList, createServer, isIPv6, type AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

export function isLoopback(host: string): boolean {
  const bare = withoutBrackets(host);
  return bare === 'localhost' || LOOPBACK.check(bare, isIPv6(bare) ? 'ipv6' : 'ipv4');
}

export function isWildcard(address: string): boolean {
  return address === '0.0.0.0' || address === '::';
}

export function urlOf(scheme: string, host: string, port: number): string {
  return `${scheme}://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** IPv4 first, and without the link-local ones, which no URL can name. */
export function outwardAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal, scopeid }) => !internal && !scopeid)
    .sort((a, b) => a.family.localeCompare(b.family))
    .map(({ address }) => address);
}

export async function resolveListen(listen: string): Promise<string> {
  const found = listen ? await lookup(withoutBrackets(listen)).catch(() => undefined) : undefined;
  if (found) return found.address;
  throw new Error(`--listen "${listen}" is not an address. Give one such as 0.0.0.0, and the port with --port.`);
}

/** Tries the address before anything is started, and gives the port that it got. */
export async function probePort(address: string, port: number): Promise<number> {
  const probe = createServer().listen(port, address);
  await once(probe, 'listening').catch((error: NodeJS.ErrnoException) => {
    const causes: Record<string, string> = {
      EADDRINUSE: `Port ${port} is in use on ${address}. Stop what holds it, or choose another with --port.`,
      EACCES: `This user may not serve on port ${port}. Choose one above 1023 with --port.`,
      EADDRNOTAVAIL: `${address} is not an address of this machine. Give --listen one that is, or 0.0.0.0.`,
    };
    throw new Error(causes[error.code ?? ''] ?? error.message, { cause: error });
  });
  const bound = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return bound;
}
