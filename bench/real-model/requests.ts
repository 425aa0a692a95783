import { makeTree } from '@fleetfind/testkit';
import { truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

const MIB = 1024 * 1024;
const DAY_MS = 86_400_000;

export interface LabelledRequest {
  message: string;
  /** `host:base name` of every file that should be found, or `answer` for a question that needs no search. */
  expected: string[] | 'answer';
  /** Continues the conversation of the request before it. */
  followsUp?: boolean;
}

/** Model-labelled, and worded loosely so that the rules pass them on. */
export const REQUESTS: LabelledRequest[] = [
  {
    message: 'a colleague left some .sql dumps lying around, track them down',
    expected: ['db-01:orders.sql', 'db-01:users.sql', 'web-01:seed.sql'],
  },
  { message: 'hmm, I really just care about web-01', expected: ['web-01:seed.sql'], followsUp: true },
  {
    message: 'I suspect something fatter than 100 MB is hogging space, dig it up',
    expected: ['db-01:orders.sql', 'web-01:core.4711'],
  },
  {
    message: 'customers complain about "connection refused", is that phrase recorded anywhere?',
    expected: ['web-01:error.log'],
  },
  { message: 'did anybody fiddle with a .conf file during the past 2 days?', expected: ['web-01:nginx.conf'] },
  { message: 'the auditor wants to eyeball every .pem we have on db-01', expected: ['db-01:ca.pem'] },
  { message: 'crown the single bulkiest file we own', expected: ['db-01:orders.sql'] },
  {
    message: '同事说他随手丢了几个 .bak 在机器上，帮忙翻出来',
    expected: ['db-01:my.cnf.bak', 'web-01:index.html.bak'],
  },
  { message: '老板催着问 max_connections 这个参数到底写在哪儿', expected: ['db-01:my.cnf'] },
  { message: '磁盘快撑爆了，揪出 web-01 上超过 100MB 的家伙', expected: ['web-01:core.4711'] },
  { message: 'in one sentence, how does logrotate work?', expected: 'answer' },
  { message: '用一句话解释软链接和硬链接的区别', expected: 'answer' },
];

function makeHostTree(files: Record<string, string>, sizes: Record<string, number>, recent: string[]): string {
  const root = makeTree(files);
  const monthAgo = new Date(Date.now() - 30 * DAY_MS);
  for (const [name, size] of Object.entries(sizes)) truncateSync(join(root, name), size);
  for (const name of Object.keys(files)) if (!recent.includes(name)) utimesSync(join(root, name), monthAgo, monthAgo);
  return root;
}

export function makeRoots(): Record<string, string> {
  const web = {
    'etc/nginx.conf': 'listen 443 ssl;\n',
    'etc/site.pem': 'certificate\n',
    'log/error.log': 'upstream: connection refused\n',
    'log/access.log': 'GET / 200\n',
    'www/index.html.bak': '<p>hello</p>\n',
    'www/seed.sql': 'insert into pages values (1);\n',
    'www/core.4711': '',
  };
  const db = {
    'etc/my.cnf': 'max_connections = 500\n',
    'etc/my.cnf.bak': 'port = 3306\n',
    'etc/chrony.conf': 'makestep 1 3\n',
    'etc/ca.pem': 'certificate\n',
    'dump/orders.sql': '',
    'dump/users.sql': 'create table users (id int);\n',
  };
  return {
    'web-01': makeHostTree(web, { 'www/core.4711': 150 * MIB }, ['etc/nginx.conf', 'log/access.log']),
    'db-01': makeHostTree(db, { 'dump/orders.sql': 400 * MIB }, []),
  };
}
