import 'reflect-metadata';
import { Connections, FORMAT_KEY, redisProblems, STORE_FORMAT } from '@fleetfind/bus/gateway';
import { FleetfindError } from '@fleetfind/contracts';
import type { AddressInfo } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { pino } from 'pino';
import { createApp } from './app/create-app';
import type { GatewaySettings } from './app/gateway-settings';
import { throttledWarning } from './app/log';

export { checkRedis } from '@fleetfind/bus/gateway';
export type { GatewaySettings };

export interface RunningGateway {
  port: number;
  /** Hands its turns to other gateways, or to the next one that starts. */
  close(): Promise<void>;
}

export async function startGateway(settings: GatewaySettings): Promise<RunningGateway> {
  // By default V8 lets the heap grow to four times what is live, which thousands of open streams would turn into RSS.
  setFlagsFromString('--heap-growing-percent=50');
  // Most of a search's way runs too seldom for V8 to compile it by itself.
  setFlagsFromString('--always-sparkplug');
  const log = pino({ level: settings.logLevel ?? 'info' });
  const connections = new Connections(settings, throttledWarning(log, 'redis'));
  let closeApp: (() => Promise<void>) | undefined;
  const close = async (): Promise<void> => {
    await closeApp?.();
    connections.close();
  };
  try {
    await connections.open();
    const problems = await redisProblems(connections.prompt);
    if (problems.length) throw new FleetfindError(503, 'redis-unfit', problems.join('\n'));
    if (!(await connections.prompt.exists(FORMAT_KEY))) await connections.prompt.set(FORMAT_KEY, STORE_FORMAT);
    const app = await createApp(settings, log, connections);
    closeApp = () => app.close();
    await app.listen({ port: settings.port, host: settings.listen, backlog: 4_096 });
    return { port: (app.getHttpServer().address() as AddressInfo).port, close };
  } catch (error) {
    await close().catch(() => undefined);
    throw error;
  }
}
