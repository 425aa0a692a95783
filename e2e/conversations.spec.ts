import type { Conversation, ConversationSummary } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, type TestApi, type TestFleet } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { utimesSync } from 'node:fs';
import { basename } from 'node:path';

const large = Buffer.alloc(2 * 1024 * 1024);
const root = makeTree({ 'small.log': '', 'large.log': large, 'old.log': large, 'notes.txt': '' });
utimesSync(`${root}/old.log`, new Date('2020-01-01'), new Date('2020-01-01'));

let fleet: TestFleet;
beforeAll(async () => {
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] }, 'web-02': { roots: [root] } } });
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const pathOf = (sessionId: string) => `/api/conversations/${encodeURIComponent(sessionId)}`;
const open = (sessionId: string, api: TestApi = fleet) => api.json<Conversation>(pathOf(sessionId));
const listed = async (api: TestApi) =>
  (await api.json<{ conversations: ConversationSummary[] }>('/api/conversations')).conversations;

async function ask(sessionId: string, message: string, replaces?: string) {
  const turn = await fleet.search({ sessionId, message, replaces });
  return {
    turn,
    found: turn
      .of('result')
      .map(({ host, file }) => `${host}:${basename(file)}`)
      .sort(),
  };
}

it('reopens whole after a restart of everything, and takes another follow-up, in both languages', async () => {
  const conversations = [
    {
      sessionId: 'english',
      messages: ['find .log files', 'only on web-02', 'only those larger than 1 MB'],
      last: 'only from the last 7 days',
    },
    { sessionId: '中文/对话', messages: ['找 .log 文件', '只看 web-02', '只要大于1M的'], last: '只要最近7天改过的' },
  ];
  const before = new Map<string, Conversation>();
  for (const { sessionId, messages } of conversations) {
    const answers = [];
    for (const message of messages) answers.push(await ask(sessionId, message));
    expect(answers.map(({ found }) => found.length)).toEqual([6, 3, 2]);
    const conversation = await open(sessionId);
    expect(conversation.title).toBe(messages[0]);
    expect(conversation.turns.map(({ message, transcript }) => ({ message, transcript }))).toEqual(
      answers.map(({ turn }, index) => ({
        message: messages[index],
        transcript: turn.events.filter(({ type }) => type !== 'progress'),
      })),
    );
    before.set(sessionId, conversation);
  }

  await fleet.restartAll();

  for (const { sessionId, last } of conversations) {
    expect(await open(sessionId)).toEqual(before.get(sessionId));
    expect((await ask(sessionId, last)).found).toEqual(['web-02:large.log']);
    expect((await open(sessionId)).turns).toHaveLength(4);
  }
}, 120_000);

it('regenerates a turn in its place, from what came before it', async () => {
  await ask('again', 'find .log files');
  const { turn } = await ask('again', 'only on web-02');
  const redone = await ask('again', 'only those larger than 1 MB', turn.turnId);
  expect(redone.found).toHaveLength(4);
  expect((await open('again')).turns.map(({ message }) => message)).toEqual([
    'find .log files',
    'only those larger than 1 MB',
  ]);
  const elsewhere = { sessionId: 'elsewhere', message: 'find .log files', replaces: turn.turnId };
  expect((await fleet.fetch('/api/ai-search', { body: elsewhere })).status).toBe(404);
});

it('lists named conversations newest first, and renames them', async () => {
  const user = await fleet.as('lin', { role: 'searcher' });
  const unnamed = await user.search({ message: 'find .txt files' });
  for (const sessionId of ['first', 'second']) await user.search({ sessionId, message: 'find .log files' });
  await user.json(pathOf('first'), { method: 'PATCH', body: { title: '日志' } });
  expect((await listed(user)).map(({ title }) => title)).toEqual(['find .log files', '日志']);
  const { sessionId } = unnamed.of('turn')[0]!;
  expect((await user.search({ sessionId, message: 'only on web-01' })).files).toEqual([`${root}/notes.txt`]);
  expect((await listed(user))[0]).toMatchObject({ sessionId, title: 'find .txt files' });
});

it('is hidden from other users, and from a narrower token of the same user', async () => {
  const owner = await fleet.as('mia', { role: 'searcher' });
  const narrow = await fleet.as('mia', { role: 'viewer', hosts: ['web-01'] });
  await owner.search({ sessionId: 'private', message: 'find .log files on web-02' });
  for (const other of [fleet, narrow]) {
    for (const call of [{}, { method: 'PATCH', body: { title: 'mine' } }, { method: 'DELETE' }]) {
      expect((await other.fetch(pathOf('private'), call)).status).toBe(404);
    }
    expect((await listed(other)).map(({ sessionId }) => sessionId)).not.toContain('private');
    const plan = await other.json('/api/plan', {
      body: { sessionId: 'private', message: 'only those larger than 1 MB' },
    });
    expect(JSON.stringify(plan)).not.toContain('web-02');
  }
  expect((await narrow.fetch('/api/ai-search', { body: { sessionId: 'private', query: {} } })).status).toBe(404);
  expect((await open('private', owner)).turns).toHaveLength(1);
});

it('expires what it stores, and a deletion takes the logs too, even of a running turn', async () => {
  const redis = new Redis(fleet.redis.url);
  try {
    const user = await fleet.as('noor', { role: 'searcher' });
    const others = new Set(await redis.keys('ff:conversations:*'));
    const stored = async () => (await redis.keys('ff:conversations:*')).filter((key) => !others.has(key));
    const ended = await user.search({ sessionId: 'doomed', message: 'find .log files' });
    const running = await user.open({ sessionId: 'doomed', query: { names: ['small.log'], follow: true } });
    await running.readUntil((turn) => turn.of('tool_call').length);
    const days = await Promise.all((await stored()).map(async (key) => Math.round((await redis.ttl(key)) / 86_400)));
    expect(new Set(days)).toEqual(new Set([90]));

    await user.json(pathOf('doomed'), { method: 'DELETE' });
    await running.close();
    for (const { turnId } of [ended, running])
      expect((await user.fetch(`/api/chat/stream?turnId=${turnId}`)).status).toBe(410);
    expect(await stored()).toEqual([]);

    await user.search({ message: 'find .log files' });
    await fleet.json('/api/users/noor', { method: 'DELETE' });
    expect(await stored()).toEqual([]);
  } finally {
    redis.disconnect();
  }
});
