import type { Query, TurnEvent } from '@fleetfind/contracts';
import type { TestApi } from '@fleetfind/testkit';
import { Agent, request, type IncomingMessage } from 'node:http';
import type { Runner } from './race';

const agent = new Agent({ keepAlive: true });

/** Through node:http, which leaves more of the machine to what is being measured than fetch does. */
export function send({ url, token }: TestApi, path: string, body?: unknown): Promise<IncomingMessage> {
  const headers = {
    authorization: `Bearer ${token}`,
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  return new Promise((resolve, reject) => {
    const onResponse = (response: IncomingMessage): void =>
      response.statusCode === 200 ? resolve(response) : reject(new Error(`${path} answered ${response.statusCode}`));
    request(url + path, { agent, method: body === undefined ? 'GET' : 'POST', headers }, onResponse)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

function* eventsIn(body: Buffer): Generator<TurnEvent> {
  for (let at = body.indexOf('data: '); at >= 0; at = body.indexOf('\ndata: ', at + 1)) {
    yield JSON.parse(body.toString('utf8', body.indexOf('{', at), body.indexOf('\n', at + 1))) as TurnEvent;
  }
}

export type Lines = (event: TurnEvent) => string[];

export const filesOf: Lines = (event) => (event.type === 'result' ? [event.file] : []);
export const hostFilesOf: Lines = (event) => (event.type === 'result' ? [`${event.host}:${event.file}`] : []);
export const matchesOf: Lines = (event) =>
  event.type === 'result' || event.type === 'lines'
    ? (event.matches ?? []).map(({ line, text }) => `${event.file}:${line}:${text}`)
    : [];

/** From the request to the end of the stream. Its answer throws unless the search was complete, and as cut as expected. */
export function search(api: TestApi, query: Query, lines = filesOf, truncated = false): Runner {
  return async () => {
    const started = performance.now();
    const chunks: Buffer[] = [];
    for await (const chunk of await send(api, '/api/ai-search', { query })) chunks.push(chunk as Buffer);
    const ms = performance.now() - started;
    const ending = Buffer.concat(chunks.slice(-3)).subarray(-2_000).toString();
    if (!ending.includes(`"truncated":${truncated},"outcome":"complete"`))
      throw new Error(`The search did not end as expected: ${ending}`);
    return { ms, answer: () => Array.from(eventsIn(Buffer.concat(chunks)), lines).flat() };
  };
}
