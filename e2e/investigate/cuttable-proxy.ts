import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

export interface CuttableProxy {
  url: string;
  /** Drops every open connection. */
  cut(): void;
  close(): void;
}

/** Stands before a gateway. With `bytesPerConnection`, it drops each connection after that much of the reply. */
export async function startCuttableProxy(target: string, bytesPerConnection = Infinity): Promise<CuttableProxy> {
  const sockets = new Set<Socket>();
  const server = createServer((client) => {
    const gateway = connect(Number(new URL(target).port), '127.0.0.1');
    let left = bytesPerConnection;
    sockets.add(client);
    client.on('error', () => client.destroy()).on('close', () => sockets.delete(client) && gateway.destroy());
    client.pipe(gateway);
    gateway.on('error', () => gateway.destroy()).on('close', () => client.end());
    gateway.on('data', (chunk: Buffer) => {
      client.write(chunk.subarray(0, Math.min(left, chunk.length)));
      if ((left -= chunk.length) <= 0) gateway.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cut = (): void => sockets.forEach((socket) => socket.destroy());
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut,
    close() {
      server.close();
      cut();
    },
  };
}
