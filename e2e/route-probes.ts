import type { Query } from '@fleetfind/contracts';
import type { Call } from '@fleetfind/testkit';

/** What a caller with limits tries to reach: it all exists, and none of it is theirs. */
export interface Targets {
  root: string;
  endedTurn: string;
  runningTurn: string;
  cursor: string;
  tokenId: string;
}

export type Probe = [path: string, call?: Call];

const post = (path: string, body: unknown = {}, headers?: Call['headers']): Probe => [path, { body, headers }];
const send = (method: string, path: string, body?: unknown): Probe => [path, { method, body }];

export function queriesFor(root: string): Query[] {
  const content = { pattern: 'needle', context: 2 };
  const starts = ['/', root, `${root}/*`, `${root}/**/*.log`, `${root}/vault`, `${root}/open/*`, `${root}/open*`];
  const throughLinks = ['to-vault', 'to-vault/', 'to-vault/*', 'to-plans', 'up'].map((link) => `${root}/open/${link}`);
  return [
    { type: 'any' },
    { content },
    { content: { pattern: 'absent', absent: true } },
    { hash: true },
    { sort: 'largest' },
    { totals: { by: 'directory', depth: 3 } },
    { hosts: ['db-01'] },
    { hosts: ['*'] },
    { hosts: ['team=*'] },
    ...[...starts, ...throughLinks].flatMap((path) => [{ paths: [path] }, { paths: [path], content }]),
  ];
}

/** Requests for every route that needs a token, by the route's name in the OpenAPI document. */
export function probesFor({ root, endedTurn, runningTurn, cursor, tokenId }: Targets): Record<string, Probe[]> {
  const turns = [endedTurn, runningTurn];
  const messages = ['find all log files', 'find log files on nowhere-9', 'only the largest', 'run saved search wide'];
  const requests = [{ query: {} }, { query: { content: { pattern: 'needle' } } }, { query: { hosts: ['db-01'] } }];
  const files = [
    ['db-01', `${root}/open/app.log`],
    ['nowhere-9', `${root}/open/app.log`],
    ...['open/app.log', 'vault/plans.log', 'open/to-plans', 'open/to-vault/plans.log', 'open/../vault/plans.log'].map(
      (path) => ['web-01', `${root}/${path}`],
    ),
    ['web-01', `${root}/open/app.log`, Buffer.from(`${root}/vault/plans.log`).toString('base64')],
    ['web-01', `${root}/open/app.log`, Buffer.from(`${root}/open/../vault/plans.log`).toString('base64')],
  ].map(([host = '', path = '', pathBytes]) =>
    new URLSearchParams({ host, path, ...(pathBytes && { pathBytes }) }).toString(),
  );
  const rpc = (method: string, params: unknown): Probe =>
    post('/mcp', { jsonrpc: '2.0', id: 1, method, params }, { accept: 'application/json, text/event-stream' });
  const tool = (name: string, args: unknown): Probe => rpc('tools/call', { name, arguments: args });

  return {
    'POST /api/ai-search': [
      ...queriesFor(root).map((query) => post('/api/ai-search', { query })),
      ...messages.map((message) => post('/api/ai-search', { message, sessionId: 'wide' })),
      post('/api/ai-search', { query: {}, requestId: 'wide' }),
      post('/api/ai-search', { query: {}, sessionId: 'wide', replaces: endedTurn }),
      post('/api/ai-search', { query: {} }, { 'last-event-id': cursor }),
    ],
    'GET /api/chat/stream': turns.map((id) => [`/api/chat/stream?turnId=${id}`]),
    'POST /api/turns': [post('/api/turns', { query: {}, requestId: 'wide' })],
    'GET /api/turns': [['/api/turns']],
    'POST /api/turns/{id}/cancel': turns.map((id) => post(`/api/turns/${id}/cancel`)),
    'GET /api/turns/{id}/export': turns.map((id) => [`/api/turns/${id}/export`]),
    'POST /api/turns/{id}/exported': turns.map((id) => post(`/api/turns/${id}/exported`, { format: 'csv' })),
    'POST /api/export': [...requests, { query: {}, requestId: 'wide' }].map((body) => post('/api/export', body)),
    'POST /api/plan': messages.map((message) => post('/api/plan', { message, sessionId: 'wide' })),
    'GET /api/models': [['/api/models']],
    'GET /api/conversations': [['/api/conversations']],
    'GET /api/conversations/{sessionId}': [['/api/conversations/wide']],
    'PATCH /api/conversations/{sessionId}': [send('PATCH', '/api/conversations/wide', { title: 'renamed' })],
    'DELETE /api/conversations/{sessionId}': [send('DELETE', '/api/conversations/wide')],
    'GET /api/saved-searches': [['/api/saved-searches']],
    'PUT /api/saved-searches/{name}': [send('PUT', '/api/saved-searches/wide', { query: {} })],
    'DELETE /api/saved-searches/{name}': [send('DELETE', '/api/saved-searches/wide')],
    'GET /api/files': files.map((file) => [`/api/files?${file}`]),
    'GET /api/files/preview': files.map((file) => [`/api/files/preview?${file}`]),
    'GET /api/hosts': [['/api/hosts']],
    'PATCH /api/hosts/{name}': [
      send('PATCH', '/api/hosts/db-01', { concurrency: 1 }),
      send('PATCH', '/api/hosts/web-01', { labels: { team: 'mine' } }),
    ],
    'DELETE /api/hosts/{name}': [send('DELETE', '/api/hosts/db-01')],
    'POST /api/join-tokens': [post('/api/join-tokens')],
    'POST /mcp': [
      rpc('tools/list', {}),
      tool('list_hosts', {}),
      ...queriesFor(root).map((query) => tool('search_files', query)),
      ...files.map((file) => tool('read_file', Object.fromEntries(new URLSearchParams(file)))),
    ],
    'GET /api/me': [['/api/me']],
    'POST /api/me/password': [post('/api/me/password', { current: 'a guess', password: 'a password of my own' })],
    'POST /api/sign-in-links': [post('/api/sign-in-links')],
    'POST /api/sign-out': [post('/api/sign-out')],
    'GET /api/users': [['/api/users']],
    'POST /api/users': [post('/api/users', { name: 'accomplice', role: 'admin' })],
    'PATCH /api/users/{name}': [send('PATCH', '/api/users/admin', { password: 'a password of my own' })],
    'DELETE /api/users/{name}': [send('DELETE', '/api/users/untold-user')],
    'GET /api/tokens': [['/api/tokens']],
    'POST /api/tokens': [post('/api/tokens', { name: 'accomplice', role: 'admin' })],
    'DELETE /api/tokens/{id}': [send('DELETE', `/api/tokens/${tokenId}`)],
    'GET /api/audit': [['/api/audit']],
    'GET /api/audit/export': [['/api/audit/export']],
    'GET /api/usage': [['/api/usage']],
    'POST /api/usage/interactions': [
      post('/api/usage/interactions', { turnId: endedTurn, host: 'db-01', file: '/x', action: 'opened' }),
    ],
    'GET /metrics': [['/metrics']],
  };
}
