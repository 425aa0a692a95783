import { makeTree, removeTrees, startFleet, TestApi, until } from '@fleetfind/testkit';
import { symlinkSync } from 'node:fs';

let fleet;
let root;
let outside;

beforeAll(async () => {
  root = makeTree({ 'inside.txt': 'needle\n' });
  outside = makeTree({ 'hidden-name.txt': 'needle hidden-text\n' });
  symlinkSync(outside, `${root}/escape`);
  fleet = await startFleet({ hosts: { one: { roots: [root] } }, env: { FLEETFIND_LOGGED_TURNS: '3' } });
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

async function expectError(response, status, code, words) {
  expect({ status: response.status, ...(await response.json()) }).toEqual({
    status,
    code,
    message: expect.stringMatching(words),
  });
}

const post = (body, headers) => fleet.fetch('/api/ai-search', { body, headers });

describe('a bad body', () => {
  it.each([
    [{}, /either message or query/],
    [{ message: 'logs', query: {} }, /either message or query/],
    [{ message: 'x'.repeat(4_001) }, /message.*4000/],
    [{ message: 'logs', timeZone: 'Mars/Olympus' }, /timeZone.*IANA/],
    [{ message: 'logs', colour: 'red' }, /colour/],
    [{ query: { name: ['a'] } }, /query.*"name"/],
    [{ query: { content: { pattern: 'a', fuzzy: true } } }, /query\.content.*fuzzy/],
    [{ query: { paths: ['var/log'] } }, /paths\.0.*absolute/],
    [{ query: { paths: ['/var/log/../../root'] } }, /paths\.0.*"\.\."/],
    [{ query: { names: Array(101).fill('a') } }, /names.*100/],
    [{ query: { modifiedAfter: '2026-01-01 10:00' } }, /modifiedAfter.*zone/],
    [{ query: { modifiedAfter: '1d', modifiedBefore: '2d' } }, /modifiedAfter must be earlier/],
    [{ query: { content: { pattern: 'a', since: '1h', until: '2h' } } }, /since must be earlier/],
    [{ query: { minSize: 2, maxSize: 1 } }, /minSize is above maxSize/],
    [{ query: { limit: 1_000_001 } }, /limit.*1000000/],
  ])('is refused with its cause: %#', async (body, words) => {
    await expectError(await post(body), 400, 'bad-request', words);
  });

  it('is refused when it is not JSON, or too large', async () => {
    const send = (body, type) =>
      fetch(`${fleet.url}/api/ai-search`, {
        method: 'POST',
        body,
        headers: { authorization: `Bearer ${fleet.token}`, 'content-type': type },
      });
    await expectError(await send('{"message": ', 'application/json'), 400, 'bad-request', /JSON/);
    await expectError(await send('<a/>', 'application/xml'), 415, 'bad-request', /application\/json/);
    await expectError(
      await send('{"message": "logs"}', 'application/x-www-form-urlencoded'),
      415,
      'bad-request',
      /application\/json/,
    );
    await expectError(await post({ message: 'x'.repeat(300_000) }), 413, 'too-large', /262144 bytes/);
  });
});

describe('a query that only hosts can fault', () => {
  it.each([
    ['a bad regex', () => ({ content: { pattern: 'a(', regex: true } }), 'bad-query', /regular expression|regex/i],
    ['an unknown host', () => ({ hosts: ['web-*'] }), 'unknown-host', /web-\*.*one/],
    ['a path that no host has', () => ({ paths: [`${root}/absent`] }), 'no-such-path', /absent/],
    ['a path outside the roots', () => ({ paths: [outside] }), 'refused', /root/],
    [
      'a link out of the roots',
      () => ({ paths: [`${root}/escape`], content: { pattern: 'needle' } }),
      'refused',
      /root/,
    ],
  ])('fails the turn: %s', async (_name, query, code, words) => {
    const turn = await fleet.search({ query: query() });
    expect(turn.of('error')).toMatchObject([{ code, message: expect.stringMatching(words) }]);
    expect(turn.done).toMatchObject({ total: 0, outcome: 'failed' });
    expect(turn.raw).not.toMatch(/hidden-/);
  });

  it('is not one that looks at any depth and finds nothing', async () => {
    const turn = await fleet.search({ query: { paths: [`${root}/**/*nginx*`] } });
    expect([turn.of('error'), turn.done.total, turn.done.outcome]).toEqual([[], 0, 'complete']);
  });

  it('does not tell where a link out of the roots points, nor whether a path there exists', async () => {
    const answer = async (name) => {
      const turn = await fleet.search({ query: { paths: [`${root}/escape/${name}`] } });
      expect(turn.raw).not.toContain(outside);
      return JSON.stringify([turn.states, turn.of('error').map(({ message }) => message)]).replaceAll(name, 'NAME');
    };
    expect(await answer('hidden-name.txt')).toBe(await answer('no-such-name.txt'));
  });
});

describe('a cursor', () => {
  it('is refused when it is malformed, ahead of the log or of another turn', async () => {
    const [first, second] = [await fleet.search({ query: {} }), await fleet.search({ query: {} })];
    await expectError(await post({ query: {} }, { 'last-event-id': '0-0' }), 400, 'bad-cursor', /not the id/);
    await expectError(await post({ query: {} }, { 'last-event-id': `${second.ids[0]}000` }), 400, 'bad-cursor', /past/);
    const mixed = await fleet.fetch(`/api/chat/stream?turnId=${second.turnId}`, {
      headers: { 'last-event-id': first.ids[0] },
    });
    await expectError(mixed, 400, 'bad-cursor', /another turn/);
  });

  it('is 410 for its owner once the turn has expired, and 404 for anyone else', async () => {
    const old = await fleet.search({ query: {} });
    const path = `/api/chat/stream?turnId=${old.turnId}`;
    const stranger = await fleet.as('stranger', { role: 'searcher' });
    await expectError(await stranger.fetch(path), 404, 'unknown-turn', /no such turn/);
    for (let newer = 0; newer < 3; newer++) await fleet.search({ query: {} });
    await until(async () => (await fleet.fetch(path)).status === 410);
    await expectError(
      await post({ query: {} }, { 'last-event-id': old.ids[1] }),
      410,
      'expired',
      /Run the search again/,
    );
    await expectError(await stranger.fetch(path), 404, 'unknown-turn', /no such turn/);
  });
});

it('refuses a wrong or missing token', async () => {
  const wrong = await new TestApi(fleet.url, 'not-the-token-at-all').fetch('/api/ai-search', { body: { query: {} } });
  await expectError(wrong, 401, expect.any(String), /token/i);
  await expectError(await fetch(`${fleet.url}/api/hosts`), 401, expect.any(String), /token|sign/i);
});

it('answers an unknown API route with JSON, and describes the known ones', async () => {
  await expectError(await fleet.fetch('/api/nothing'), 404, 'not-found', /openapi/);
  const { paths, components } = await fleet.json('/api/openapi.json');
  expect(Object.keys(paths)).toEqual(
    expect.arrayContaining(['/api/ai-search', '/api/chat/stream', '/api/hosts/{name}', '/api/files']),
  );
  expect(components.schemas.Query.properties).toHaveProperty('modifiedAfter');
});
