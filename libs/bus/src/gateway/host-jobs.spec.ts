import { PROTOCOL_VERSION } from '@fleetfind/contracts';
import { startRedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { Connections, HostJobs, HostKeys } from './index';

let server;
let connections;

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  connections = new Connections({ redisUrl: server.url }, () => undefined);
  await connections.open();
});

afterAll(async () => {
  connections?.close();
  await server?.stop();
  removeTrees();
});

it('tells a quiet host, and one whose stream has expired, from one whose messages Redis has lost', async () => {
  const jobs = new HostJobs(connections);
  const stream = new HostKeys('host').stream('job');
  await connections.prompt.xadd(stream, '3-0', 'v', PROTOCOL_VERSION, 'type', 'progress', 'json', '{"scanned":1}');
  const readAfter = async (seq) => {
    jobs.trim('host', 'job', seq);
    return (await jobs.read('host', 'job', seq)).messages;
  };
  expect(await readAfter(3)).toEqual([]);
  expect(await readAfter(5)).toEqual([{ type: 'bad', reason: expect.stringContaining('Redis has lost') }]);
  await connections.prompt.del(stream);
  expect(await readAfter(5)).toEqual([]);
});
