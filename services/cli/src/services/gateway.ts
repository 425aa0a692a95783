import { isLoopback, probePort, urlOf } from './addresses';
import { loadGateway } from './bundles';
import { runService, stopRequested } from './lifetime';
import { externalRedis, refusePlainRedis, serverSettings, type ServerFlags } from './server-settings';

export function runGateway(flags: ServerFlags): Promise<void> {
  return runService(async (onExit) => {
    const redis = await externalRedis();
    if (!redis) throw new Error('Set FLEETFIND_REDIS_URL to your Redis, or run `fleetfind up`, which brings its own.');
    const server = await serverSettings(flags);
    if (!server.tls && !server.behindProxy && !isLoopback(server.listen)) {
      throw new Error(
        `Plain HTTP on ${server.listen} would expose tokens and files. Give --tls-cert and --tls-key ` +
          '(`fleetfind certificate` makes them), or --behind-proxy if only a TLS proxy can reach this port.',
      );
    }
    refusePlainRedis(redis, server, flags);
    await probePort(server.listen, server.port);

    const gateway = await (await loadGateway()).startGateway({ ...server, ...redis });
    onExit(() => gateway.close());
    const stop = stopRequested();
    console.log(`fleetfind gateway listening on ${urlOf(server.tls ? 'https' : 'http', server.listen, gateway.port)}`);
    await stop;
  });
}
