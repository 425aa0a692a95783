import type { PlanContext, Query } from '@fleetfind/contracts';
import { planByRules } from './plan-by-rules';

const context: PlanContext = { now: Date.parse('2026-03-11T16:30:00+08:00'), timeZone: 'Asia/Shanghai', hosts: [] };
const MIB = 1024 ** 2;

function expectQueries(cases: [string, Query][]): void {
  it.each(cases)('%s', (message, query) => {
    expect(planByRules(message, context)).toEqual({ query });
  });
}

function expectDeclined(cause: string, messages: string[]): void {
  it.each(messages)('%s', (message) => {
    expect(planByRules(message, context)).toMatchObject({ query: null, cause });
  });
}

describe('slips of the keyboard', () => {
  expectQueries([
    [
      'fiind wavs thhat are biggerthan 3M inthe /studio direcoty',
      { names: ['*.wav'], minSize: 3 * MIB, paths: ['/studio'] },
    ],
    ['ledgers.db whose szie is more 2M', { names: ['ledgers.db'], minSize: 2 * MIB }],
  ]);
});

describe('wording about output and case', () => {
  expectQueries([
    ['*.ics in /cal, printing each path surrounded by single quotes', { names: ['*.ics'], paths: ['/cal'] }],
    ['*.ics in /cal (not the paths), throwing away access errors', { names: ['*.ics'], paths: ['/cal'] }],
    ['*.ics, no matter the letter case', { names: ['*.ics'] }],
    ['find all text files in /recipes', { names: ['*.txt'], paths: ['/recipes'] }],
    ['find all properties files in /broker', { names: ['*.properties'], paths: ['/broker'] }],
    ['按大小查找 /studio 下 3M 以上的文件', { paths: ['/studio'], minSize: 3 * MIB }],
  ]);
});

describe('parts of names', () => {
  expectQueries([
    ['names starting with an underscore', { names: ['_*'] }],
    ['以数字结尾的文件', { names: ['*[0-9]'] }],
    ['files named invoice with any extension', { names: ['invoice.*'] }],
    ['files whose name contains rota but does not contain draft', { names: ['*rota*'], exclude: ['*draft*'] }],
    ['files whose name starts with rota and contains "v2"', { names: ['rota*v2*'] }],
    ['list each directory in /cal', { paths: ['/cal'], type: 'directory' }],
    ['non-.ics files in /cal', { exclude: ['*.ics'], paths: ['/cal'] }],
    ['jpeg images (*.jpg) in /scans', { names: ['*.jpg'], paths: ['/scans'] }],
    ['*.ics, skipping the log and tmp directories', { names: ['*.ics'], exclude: ['log', 'tmp'] }],
    ['以 the 开头的文件', { names: ['the*'] }],
  ]);
});

describe('text', () => {
  expectQueries([
    ['lines that start with "BEGIN" in /cal', { paths: ['/cal'], content: { pattern: '^BEGIN', regex: true } }],
    ['search *.xml for broker.url', { names: ['*.xml'], content: { pattern: 'broker.url' } }],
    ['/etc/nginx 里搜 location', { paths: ['/etc/nginx'], content: { pattern: 'location' } }],
  ]);
});

describe('permissions', () => {
  expectQueries([
    ['files readable and writable by the owner only', { perm: { mode: '0600', match: 'exact' } }],
    [
      'files writable only by the owner',
      { perm: { mode: '0200', match: 'all' }, not: { perm: { mode: '0022', match: 'any' } } },
    ],
    ['setuid and setgid files in /tools', { perm: { mode: '6000', match: 'any' }, paths: ['/tools'] }],
    ['files not writable by anyone', { not: { perm: { mode: '0222', match: 'any' } } }],
    ['files with both setuid and setgid', { perm: { mode: '6000', match: 'all' } }],
    ['所有用户都有读权限的文件', { perm: { mode: '0444', match: 'all' } }],
  ]);
});

describe('a word that may be a condition is neither dropped nor taken for a name', () => {
  expectDeclined('not-understood', [
    'find all output files in /render',
    'search *.sh files for echo',
    'files with accented characters in /cal',
    'files/directories corrupt in /cal',
    'files named rota misfiled in /cal',
    'files starting with "a" and have gibberish',
    '搜索可疑的 php 文件',
    'who owns this box',
    'files in /cal with the wrong extension',
  ]);
});

describe('what a search cannot hold', () => {
  expectDeclined('inexpressible', [
    'folders in /sites without a robots.txt',
    'files in /etc that differ from the rpm',
    'files in /cal that are open',
    'folders in /cal with no subfolders',
    '/cal 下被占用的文件',
    '/cal 下内容相同的文件',
    '/var/log/messages 的最后100行',
  ]);
});

describe('orders made of harmless words', () => {
  expectDeclined('change', [
    'get rid of empty folders in /cal',
    'drop the *.ics files in /cal',
    'add write permission to *.ics in /cal',
    'gzip logs in /cal',
    'give others write access to files in /cal',
    '/cal 下的 xml 备份一下',
    '/cal 下的 jar 更新一下',
    '/cal 下的 xml 文件去掉',
  ]);
});

it('saves a request that stands between "save" and its name', () => {
  expect(planByRules('save *.ics in /cal as calendars', context)).toEqual({
    query: { names: ['*.ics'], paths: ['/cal'] },
    action: { kind: 'save', name: 'calendars' },
  });
});
