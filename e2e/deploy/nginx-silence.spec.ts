import { appendFileSync } from 'node:fs';
import { KEEP_ALIVE_MS } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet } from '@fleetfind/testkit';
import { startNginx } from '../operating/nginx-proxy';

/** Both nginx's default and the shipped setting. */
const PROXY_TIMEOUT_MS = 60_000;
const LONG_SILENCE = ': keep-alive\n'.repeat(PROXY_TIMEOUT_MS / KEEP_ALIVE_MS + 1);

afterAll(removeTrees);

it('a stream outlasts a silence longer than the timeout of nginx, as shipped and by default', async () => {
  const root = makeTree({ 'quiet.log': '' });
  const fleet = await startFleet({ hosts: { a: { roots: [root] } } });
  const proxies = [
    await startNginx('shipped', [fleet.url], fleet.token),
    await startNginx('default', [fleet.url], fleet.token),
  ];
  try {
    const streams = await Promise.all(
      proxies.map(({ api }) => api.open({ query: { names: ['*.log'], follow: true } })),
    );
    await Promise.all(streams.map((stream) => stream.readUntil(({ raw }) => raw.includes(LONG_SILENCE))));
    appendFileSync(`${root}/quiet.log`, 'at last\n');
    for (const stream of streams) {
      await stream.readUntil(({ raw }) => raw.includes('at last'));
      await fleet.cancel(stream.turnId);
      expect((await stream.finish()).done?.outcome).toBe('cancelled');
    }
  } finally {
    await Promise.all(proxies.map((proxy) => proxy.stop()));
    await fleet.stop();
  }
});
