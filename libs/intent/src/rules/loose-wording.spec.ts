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
    ['filenames containing 2031-04', { names: ['*2031-04*'] }],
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

describe('news around a request', () => {
  expectQueries([
    ['*.wav in /studio? the mixer fell over', { names: ['*.wav'], paths: ['/studio'] }],
    ['someone reshuffled things, *.wav in /studio', { names: ['*.wav'], paths: ['/studio'] }],
    ['渲染队列又堵了，/studio 下的 wav', { paths: ['/studio'], names: ['*.wav'] }],
    ['/studio 下的 wav，怀疑转码不完整', { paths: ['/studio'], names: ['*.wav'] }],
    [
      'no space left on mix-02, 4 largest in /studio',
      { hosts: ['mix-02'], sort: 'largest', limit: 4, paths: ['/studio'] },
    ],
  ]);
  expectDeclined('not-understood', [
    'files in /studio, suspect mara',
    'certs in /studio, expiring soon',
    '/studio is full',
    '/studio 下的 wav，有没有被挂马',
    'files in /studio, think they are unfinished',
    'renders in /studio, the ones that crashed',
    '/studio 下的文件，感觉不对的',
    '/studio 下的 wav，扬了',
  ]);
});

describe('Chinese text after a word that announces it', () => {
  expectQueries([
    ['名字里带季度的文件', { names: ['*季度*'] }],
    ['名字带上海或者北京的 pdf', { names: ['*上海*.pdf', '*北京*.pdf'] }],
    ['文件名不含 rota 的文件', { exclude: ['*rota*'] }],
    ['内容里有最大连接数的 conf', { names: ['*.conf'], content: { pattern: '最大连接数' } }],
    ['/cal 下 yml 里没 tls 的', { paths: ['/cal'], names: ['*.yml'], content: { pattern: 'tls', absent: true } }],
  ]);
  expectDeclined('inexpressible', ['/cal 下文件名带日期的', '名字里带版本号的 jar']);
});

describe('what a negation covers', () => {
  expectQueries([
    ['*.ics in /cal but team.ics', { names: ['*.ics'], paths: ['/cal'], exclude: ['team.ics'] }],
    ['*.ics, excluding those bigger than 3M', { names: ['*.ics'], maxSize: 3 * MIB }],
    ['*.ics except those older than 9 days', { names: ['*.ics'], modifiedAfter: '9d' }],
    ['files other than the backup files ending in .sav', { exclude: ['*.sav'] }],
    ['non-hidden directories in /cal', { exclude: ['.*'], paths: ['/cal'], type: 'directory' }],
    ['files lacking the group write permission', { not: { perm: { mode: '0020', match: 'any' } } }],
    ['files not readable by everyone', { not: { perm: { mode: '0444', match: 'all' } } }],
    ['files with rw for the owner and no permissions for group and others', { perm: { mode: '0600', match: 'exact' } }],
  ]);
});

describe('words that join', () => {
  expectQueries([
    ['/cal/a.ics on mix-08 through mix-10', { paths: ['/cal/a.ics'], hosts: ['mix-08', 'mix-09', 'mix-10'] }],
    ['mix-01、03 的 /cal', { hosts: ['mix-01', 'mix-03'], paths: ['/cal'] }],
    ['mix 开头的机器上的 wav', { hosts: ['mix*'], names: ['*.wav'] }],
    ['files changed in the past two and a half hours', { modifiedAfter: '150m' }],
    ['files changed in the last 2 hours 15 minutes', { modifiedAfter: '135m' }],
    ['files over 3 but under 8 MB', { minSize: 3 * MIB, maxSize: 8 * MIB }],
    ['files and symlinks in /cal', { paths: ['/cal'] }],
    ['/cal、/scans 两个目录下的 pdf', { paths: ['/cal', '/scans'], names: ['*.pdf'] }],
    ['/scans 里 png 啊 tiff 啊这些', { paths: ['/scans'], names: ['*.png', '*.tiff'] }],
    ['files owned by mara of group audio', { owner: 'mara', group: 'audio' }],
    ['files with permissions u=rw,g=r,o=r', { perm: { mode: '0644', match: 'exact' } }],
    ['files less than 4 levels deep', { maxDepth: 3 }],
    ['anything written to /cal in the last 5 min', { paths: ['/cal'], modifiedAfter: '5m' }],
  ]);
  expectDeclined('inexpressible', [
    'symlinks in /cal to /scans',
    '/cal 下属主是 mara 的和大于 3M 的',
    'print *.ics in /cal to /scans/list.txt',
    '/cal 下的日志和 /scans 下的 pdf',
    'files in /cal following symlinks',
    'directories in /scans over 2G',
  ]);
});

describe('commas', () => {
  expectQueries([
    ['/cal containing standup, ics only', { paths: ['/cal'], content: { pattern: 'standup' }, names: ['*.ics'] }],
    ['/cal 下名字带 rota，root 的', { paths: ['/cal'], names: ['*rota*'], owner: 'root' }],
    ['excluding .hg and __pycache__, py files', { exclude: ['.hg', '__pycache__'], names: ['*.py'] }],
    ['files except png, tiff files', { exclude: ['*.png', '*.tiff'] }],
    ['wavs, all mix-* boxes', { names: ['*.wav'], hosts: ['mix-*'] }],
    ['属主是 mara 的目录 /cal 下', { owner: 'mara', type: 'directory', paths: ['/cal'] }],
    ['ignore dist and tmp, py files', { exclude: ['dist', 'tmp'], names: ['*.py'] }],
    ['rota*, symlinks too', { names: ['rota*'] }],
  ]);
});

describe('grep with options inside a sentence', () => {
  expectQueries([
    ['grep -i standup in /cal', { paths: ['/cal'], content: { pattern: 'standup' } }],
    ['grep -ri in /cal', { paths: ['/cal'], content: { pattern: 'in' } }],
  ]);
});

describe('questions', () => {
  expectQueries([
    ['which directory in /scans has the most files', { paths: ['/scans'], totals: { by: 'directory' } }],
    ['/scans 下哪个目录文件最多', { paths: ['/scans'], totals: { by: 'directory' } }],
    ['which file in /scans is the oldest', { paths: ['/scans'], sort: 'oldest', limit: 1 }],
    ['the 4 files in /scans with the largest size', { paths: ['/scans'], sort: 'largest', limit: 4 }],
    ['top 4 files in /scans', { paths: ['/scans'], sort: 'largest', limit: 4 }],
  ]);
  expectDeclined('not-understood', ['what is a soft link', 'sgid 是什么']);
  expectDeclined('change', [
    '/scans should be owned by mara',
    '*.tmp in /scans can go',
    '把 /cal 里的老地址都改成 a.example',
  ]);
});

describe('markup around a request', () => {
  const calendars = { names: ['*.ics'], paths: ['/cal'] };
  expectQueries([
    ['Step 3: find *.ics in /cal', calendars],
    ['（4）练习：查找 /cal 下的 ics 文件', calendars],
    ['【工单77】/cal 下的 ics 📅', calendars],
    ['find all.ics files in /cal', calendars],
    ['files named \\*.ics in /cal', calendars],
    ['find **rota.ics** in /cal', { names: ['rota.ics'], paths: ['/cal'] }],
    ['files containing «on leave»', { content: { pattern: 'on leave' } }],
    ["files named ``rota''", { names: ['rota'] }],
    ['files containing "see <a.ics> or **b.ics** 📅 now"', { content: { pattern: 'see <a.ics> or **b.ics** 📅 now' } }],
  ]);
});

describe('questions about a command', () => {
  expectDeclined('not-understood', [
    'how does grep work',
    'grep is sluggish',
    '如何搜索文件',
    'why does grep print "x"',
  ]);
});

describe('traditional characters', () => {
  expectQueries([
    ['尋找 /cal 裡面大於 3M 的檔案', { paths: ['/cal'], minSize: 3 * MIB }],
    ['這週改過的檔案', { modifiedAfter: '2026-03-09T00:00:00+08:00' }],
    ['檔名包含「時間表」的檔案', { names: ['*時間表*'] }],
  ]);
  expectDeclined('change', ['刪除 /cal 下的檔案']);
});

describe('rarer ways to bound and to leave out', () => {
  expectQueries([
    ['wavs a gig and a half or bigger', { names: ['*.wav'], minSize: 1536 * MIB }],
    ['wavs changed in the past hour and a half', { names: ['*.wav'], modifiedAfter: '90m' }],
    [
      "wavs that haven't changed under /studio in 9 days",
      { names: ['*.wav'], paths: ['/studio'], modifiedBefore: '9d' },
    ],
    ['/studio 下啥都没有的空目录', { paths: ['/studio'], empty: true, type: 'directory' }],
    ['wavs form /studio', { names: ['*.wav'], paths: ['/studio'] }],
    ['list the names of world-readable wavs', { names: ['*.wav'], perm: { mode: '0004', match: 'all' } }],
    ['wavs, stop after the first 7 hits', { names: ['*.wav'], limit: 7 }],
    ['mix-* minus mix-02, wavs', { hosts: ['mix-*', '!mix-02'], names: ['*.wav'] }],
    ['wavs whose mode differs from 640', { names: ['*.wav'], not: { perm: { mode: '0640', match: 'exact' } } }],
    ['/studio 下的 wav，除开 bak目录', { paths: ['/studio'], names: ['*.wav'], exclude: ['bak'] }],
  ]);
  expectDeclined('inexpressible', [
    'wavs with no matching .cue',
    "folders that don't have a cover.jpg",
    '/studio 下不是大于 3M 就是属主是 bob 的',
    '/studio 下每个目录里最大的文件',
  ]);
});

describe('conditions that are easily cut short', () => {
  expectQueries([
    ['*.ics, skipping hidden files and "*.old.ics" files', { names: ['*.ics'], exclude: ['.*', '*.old.ics'] }],
    ['*.ics except vendor and hidden files', { names: ['*.ics'], exclude: ['vendor', '.*'] }],
    ['*.kt, skip dist and .gradle', { names: ['*.kt'], exclude: ['dist', '.gradle'] }],
    ['list /studio without the .mp4s', { paths: ['/studio'], exclude: ['*.mp4'] }],
    ['*.ics that are past 3 weeks old', { names: ['*.ics'], modifiedBefore: '3w' }],
    ['names beginning "rota" and finishing ".ics"', { names: ['rota*.ics'] }],
    ['which one of the files in /cal is the smallest', { paths: ['/cal'], sort: 'smallest', limit: 1 }],
    ['the latest-modified file in /cal', { paths: ['/cal'], sort: 'newest', limit: 1 }],
    ['symlinks in /cal at the earliest', { paths: ['/cal'], type: 'symlink' }],
    [
      'files with rwx for the owner and read permission for the group, and none for others',
      { perm: { mode: '0740', match: 'exact' } },
    ],
    ['/cal里有Overlap found的', { paths: ['/cal'], content: { pattern: 'Overlap found' } }],
  ]);
  expectDeclined('inexpressible', ['/dev 下有哪些块设备', 'files in /cal except the vendor directory and *.ics']);
});
