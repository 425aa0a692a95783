import type { TurnEvent } from '@fleetfind/contracts';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { browserTransport } from './browser-transport';
import { FleetfindClient } from './client';
import { nodeTransport } from './node-transport';
import type { Connection, TurnListener, TurnSource } from './turn-stream';

const EVENTS: TurnEvent[] = [
  { type: 'turn', turnId: 't1', sessionId: 's', startedAt: '' },
  { type: 'delta', content: '找到\n😀', source: 'summary' },
  { type: 'done', total: 0, truncated: false, outcome: 'complete' },
];
const FRAMES = EVENTS.map((event, index) => `: keep-alive\ndata: ${JSON.stringify(event)}\nid: c${index}\n\n`);

interface Visit {
  request: IncomingMessage;
  body: string;
  /** The frames after the request's cursor. */
  rest: string[];
}
type Script = (response: ServerResponse, visit: Visit, count: number) => void;

const server = createServer();
const open = (response: ServerResponse) => response.writeHead(200, { 'content-type': 'text/event-stream' });
const finish: Script = (response, { rest }) => open(response).end(rest.join(''));
const cut = (response: ServerResponse, bytes: string | Uint8Array) =>
  open(response).write(bytes, () => response.socket?.end());
const refuse = (response: ServerResponse, status: number) =>
  response.writeHead(status).end(JSON.stringify({ code: 'no', message: 'No.' }));

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // All that fetch-event-source needs of a page.
  Object.assign(globalThis, { window: globalThis, document: new EventTarget() });
});
afterAll(() => server.close().closeAllConnections());

describe.each([
  ['Node', nodeTransport()],
  ['a browser', browserTransport],
])('a turn read in %s', (_name, transport) => {
  function setUp(script: Script, more: { source?: TurnSource; keepAliveMs?: number } & Partial<TurnListener> = {}) {
    const visits: Visit[] = [];
    const events: TurnEvent[] = [];
    const connections: Connection[] = [];
    server.removeAllListeners('request').on('request', (request: IncomingMessage, response: ServerResponse) => {
      void text(request).then((body) => {
        const rest = FRAMES.slice(Number(request.headers['last-event-id']?.slice(1) ?? -1) + 1);
        script(response, { request, body, rest }, visits.push({ request, body, rest }));
      });
    });
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const timing = { retryDelaysMs: [0], keepAliveMs: more.keepAliveMs ?? 60_000 };
    const stream = new FleetfindClient({ transport, url, token: 'secret', timing }).stream(
      more.source ?? { request: { message: 'hi' } },
      { onEvents: (batch) => void events.push(...batch), onConnection: (state) => connections.push(state), ...more },
    );
    return { stream, visits, events, states: () => connections.map(({ state }) => state) };
  }

  it.each(['destroyed', 'ended cleanly'])(
    'gives each event once when %s after any byte',
    async (how) => {
      const whole = Buffer.from(FRAMES.join(''));
      for (let length = 0; length < whole.length; length++) {
        const { stream, events, visits } = setUp((response, visit, count) => {
          if (count > 1) finish(response, visit, count);
          else if (how === 'destroyed') cut(response, whole.subarray(0, length));
          else open(response).end(whole.subarray(0, length));
        });
        await stream.read();
        expect(events).toEqual(EVENTS);
        expect(new Set(visits.map(({ body }) => body).filter(Boolean)).size).toBe(1);
      }
    },
    240_000,
  );

  it('names its request, asks for patience and shows its token', async () => {
    const [first, second] = [setUp(finish), setUp(finish)];
    await Promise.all([first.stream.read(), second.stream.read()]);
    const bodies = second.visits.map(({ body }) => JSON.parse(body) as { requestId: string });
    expect(bodies[0]).toEqual({ message: 'hi', requestId: expect.any(String), abandonAfterSeconds: 120 });
    expect(bodies[0]?.requestId).not.toBe(bodies[1]?.requestId);
    expect(second.visits[0]?.request.headers.authorization).toBe('Bearer secret');
  });

  it('attaches to a turn, and ignores empty messages', async () => {
    const script: Script = (response, { rest }) => open(response).end(`: hello\n\n${rest.join(':\n\n')}`);
    const { stream, visits, events } = setUp(script, { source: { turnId: 't 1' } });
    expect(await stream.read()).toEqual(EVENTS[2]);
    expect(events).toEqual(EVENTS);
    expect(visits.map(({ request }) => request.url)).toEqual(['/api/chat/stream?turnId=t%201']);
  });

  it.each([400, 401, 403, 404, 410])('does not retry %i', async (status) => {
    const { stream, visits, states } = setUp((response) => refuse(response, status));
    await expect(stream.read()).rejects.toMatchObject({ status, code: 'no', message: 'No.' });
    expect([visits.length, states()]).toEqual([1, ['refused']]);
  });

  it.each([200, 204])('turns down a %i that is no event stream', async (status) => {
    const { stream, visits } = setUp((response) => response.writeHead(status, { 'content-type': 'text/html' }).end());
    await expect(stream.read()).rejects.toMatchObject({ code: 'unexpected-reply' });
    expect(visits).toHaveLength(1);
  });

  it.each<[string, number, Script]>([
    ['a 5xx', 3, (response) => response.writeHead(502).end('<html>')],
    ['a network error', 5, (response) => cut(response, 'data: {')],
  ])('retries %s %i times, and then resumes by hand', async (_cause, retries, fail) => {
    const { stream, events, states } = setUp((response, visit, count) => {
      if (count === 1 && retries === 5) cut(response, FRAMES[0] ?? '');
      else (count <= retries + 1 ? fail : finish)(response, visit, count);
    });
    await expect(stream.read()).rejects.toThrow();
    expect(states().filter((state) => state === 'retrying')).toHaveLength(retries);
    expect(states().at(-1)).toBe('given-up');
    await stream.read();
    expect([events, states().at(-1)]).toEqual([EVENTS, 'restored']);
  });

  it('counts failures afresh after progress', async () => {
    const { stream, events, visits } = setUp((response, { rest }, count) =>
      count % 4 ? refuse(response, 503) : open(response).end(rest[0]),
    );
    await stream.read();
    expect([events, visits.length]).toEqual([EVENTS, 12]);
  });

  it.each(['before', 'after'])('notices silence %s the headers', async (when) => {
    const errors: string[] = [];
    const { stream, events } = setUp(
      (response, visit, count) => {
        if (count > 1) finish(response, visit, count);
        else if (when === 'after') open(response).write(FRAMES[0]);
      },
      { keepAliveMs: 200, onConnection: (now) => 'error' in now && errors.push(now.error.code) },
    );
    await stream.read();
    expect([events, errors[0]]).toEqual([EVENTS, 'stalled']);
  });

  it("hands a listener's failure to the caller without reconnecting", async () => {
    const { stream, visits } = setUp(finish, { onEvents: () => Promise.reject(new Error('mine')) });
    await expect(stream.read()).rejects.toThrow('mine');
    expect(visits).toHaveLength(1);
  });

  it('hangs up when closed, and connects no more', async () => {
    let hungUp: Promise<unknown> | undefined;
    const { stream, visits } = setUp(
      (response) => {
        hungUp = once(open(response), 'close');
        response.write(FRAMES[0]);
      },
      { onEvents: () => stream.close() },
    );
    expect(await stream.read()).toBeUndefined();
    await hungUp;
    expect(await stream.read()).toBeUndefined();
    expect(visits).toHaveLength(1);
  });

  it('cancels a turn whose id has not arrived yet', async () => {
    let running: ServerResponse;
    const { stream, visits, events } = setUp((response, _visit, count) => {
      if (count === 1) (running = open(response)).write(FRAMES[0]);
      else response.end(() => running.end(FRAMES.slice(1).join('')));
    });
    await Promise.all([stream.read(), stream.cancel()]);
    expect([visits[1]?.request.url, events]).toEqual(['/api/turns/t1/cancel', EVENTS]);
  });
});

it('says at once that no gateway listens', async () => {
  const gone = createServer();
  await once(gone.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(gone.address() as AddressInfo).port}`;
  await once(gone.close(), 'close');
  const onConnection = jest.fn();
  const stream = new FleetfindClient({ transport: nodeTransport(), url }).stream(
    { turnId: 't' },
    { onEvents: () => {}, onConnection },
  );
  await expect(stream.read()).rejects.toThrow(`Cannot reach the gateway at ${url}`);
  expect(onConnection).toHaveBeenCalledTimes(1);
});
