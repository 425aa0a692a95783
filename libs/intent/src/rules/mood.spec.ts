import type { PlanContext } from '@fleetfind/contracts';
import { planByRules } from './plan-by-rules';

const context: PlanContext = { now: Date.parse('2026-03-11T16:30:00+08:00'), timeZone: 'Asia/Shanghai', hosts: [] };

describe('words that would each fit a search', () => {
  it.each([
    'what are heap dumps',
    "what's /etc/machine-id for?",
    'so what is a .rpmnew file',
    'should /srv/keys be 700',
    'do we really need /var/adm',
    'is 666 okay for /dev/shm',
    'can a symlink be hidden',
    'cheers, found the tarballs',
    "that's a symlink",
    'which ruby',
    '什么是软链接',
    '/etc/motd 有啥用',
    '.swp是什么文件',
    '证书应该放哪',
    '/var/adm 还要吗',
    '谢谢，压缩包找到了',
  ])('are talk in %s', (message) => {
    expect(planByRules(message, context)).toMatchObject({
      cause: 'not-understood',
      reason: expect.stringMatching(/general question|一般性的提问/),
    });
  });

  it.each([
    'take a core dump on app-03',
    'use /scratch for backups',
    'collect the pdfs into /srv/outbox',
    'symlink /srv/live /srv/v9',
    '/srv/run.sh must be executable',
    '把证书放到/srv/tls',
    '给/srv/run.sh 755 权限',
    '/srv下的pdf下载到/mnt',
  ])('are an order in %s', (message) => {
    expect(planByRules(message, context)).toMatchObject({ cause: 'change' });
  });

  it.each([
    'compare /srv/a.ini and /srv/b.ini',
    'jars on app-01 but not on app-02',
    'xml files inside wars',
    'videos over 2 hours in /studio',
    '/srv下有pdf的目录',
    '/srv下大小相同的文件',
  ])('relate a file to what no search sees in %s', (message) => {
    expect(planByRules(message, context)).toMatchObject({ cause: 'inexpressible' });
  });

  it.each([
    ["what's in /cal", { paths: ['/cal'] }],
    ['what are the pdfs in /cal', { paths: ['/cal'], names: ['*.pdf'] }],
    ['把/cal下的pdf列一下', { paths: ['/cal'], names: ['*.pdf'] }],
    ['把/cal下的pdf过一遍', { paths: ['/cal'], names: ['*.pdf'] }],
    ['do you know where rota.ics is', { names: ['rota.ics'] }],
    ['pdf 到/cal找', { paths: ['/cal'], names: ['*.pdf'] }],
    ['compare /a.ini and /b.ini on all hosts', { paths: ['/a.ini', '/b.ini'], hash: true }],
    ['pdfs on app-* but not on app-02', { hosts: ['app-*', '!app-02'], names: ['*.pdf'] }],
    ['files in /cal except symlinks and logs', { paths: ['/cal'], type: 'file', exclude: ['*.log'] }],
    ['.py 子目录不用看', { names: ['*.py'], maxDepth: 1 }],
    ['py文件，.git 子目录不用看', { names: ['*.py'], exclude: ['.git'] }],
  ])('are still a search in %s', (message, query) => {
    expect(planByRules(message, context)).toEqual({ query });
  });

  it('leave something out only of an earlier search', () => {
    const message = 'never mind the pdfs';
    expect(planByRules(message, context).query).toBeNull();
    expect(planByRules(message, { ...context, previous: { paths: ['/cal'] } }).query).toEqual({
      paths: ['/cal'],
      exclude: ['*.pdf'],
    });
  });
});
