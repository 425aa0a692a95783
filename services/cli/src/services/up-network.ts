import { hostname } from 'node:os';
import { join } from 'node:path';
import { isLoopback, isWildcard, outwardAddresses, probePort, urlOf, withoutBrackets } from './addresses';
import { certifiedName, certifies } from './operator-tls';
import type { ServerSettings } from './server-settings';

export interface UpNetwork {
  server: ServerSettings;
  /** Present off loopback. */
  outward?: {
    /** This machine as hosts reach it. */
    host: string;
    /** Always from the generated CA, which hosts are given when they enrol: renewing the operator's never cuts them off. */
    redis: { tls: { cert: string; key: string }; ca: string };
  };
}

function outwardHost(server: ServerSettings, listenName: string): string {
  if (server.publicUrl) return withoutBrackets(new URL(server.publicUrl).hostname);
  const address = isWildcard(server.listen) ? (outwardAddresses()[0] ?? hostname()) : withoutBrackets(listenName);
  if (!server.tls || certifies(server.tls.cert, address)) return address;
  const name = certifiedName(server.tls.cert);
  if (!name) throw new Error('The certificate names no single host. Say which one to use with --public-url.');
  return name;
}

/** Off loopback everything is encrypted, with the operator's certificate for HTTPS if there is one. */
export async function planNetwork(server: ServerSettings, listenName: string, dataDir: string): Promise<UpNetwork> {
  const port = await probePort(server.listen, server.port);
  if (isLoopback(server.listen) && !server.tls) return { server };

  const host = outwardHost(server, listenName);
  if (server.tls && !certifies(server.tls.cert, host)) {
    throw new Error(`The certificate is not for ${host}. Give --public-url a name that it holds.`);
  }
  const addresses = isWildcard(server.listen) ? outwardAddresses() : [server.listen];
  const { privateCertificate } = await import('./private-ca');
  const generated = await privateCertificate(join(dataDir, 'tls'), [host, ...addresses, 'localhost', '127.0.0.1']);
  const publicUrl = server.publicUrl ?? urlOf('https', host, port);
  return {
    server: { ...server, ...(server.tls ? {} : generated), port, publicUrl },
    outward: { host, redis: generated },
  };
}

/** The gateway as this machine reaches it: directly if its certificate allows, since a public name may lead outside. */
export function localUrl({ listen, tls, publicUrl }: ServerSettings, port: number): string {
  const address = isWildcard(listen) ? '127.0.0.1' : listen;
  if (tls && publicUrl && !certifies(tls.cert, address)) return publicUrl;
  return urlOf(tls ? 'https' : 'http', address, port);
}
