import type { PlanContext, Query } from '@fleetfind/contracts';
import { planByRules } from '../plan-by-rules';

const context: PlanContext = { now: Date.parse('2026-03-11T16:30:00+08:00'), timeZone: 'Asia/Shanghai', hosts: [] };

describe('a word that the vocabulary lacks is named, and not taken as a value', () => {
  it.each([
    ['*.ics whose names are clear of the word "rota"', 'clear'],
    ['*.ics, never visiting any folder named drafts', 'visiting'],
    ['files with "rota" buried in the name', 'buried'],
    ['list *.ics except oddities named spare.ics', 'oddities'],
    ['orphan dirs in /cal', 'orphan'],
    ['third-party directories in /cal', 'third-party'],
    ['*.ics on the affected hosts', 'affected'],
    ['the culprit file in /cal', 'culprit'],
    ['every file nationwide over 1G', 'nationwide'],
    ['search the cellar for files named rota.ics', 'cellar'],
    ['files named literally *.ics', 'literally'],
    ['files whose name ends abruptly', 'abruptly'],
    ['files whose extension is unusual', 'unusual'],
    ['AutoCAD files in /plans', 'AutoCAD'],
    ['Word drafts ending in .docx', 'drafts'],
    ['files containing expired token', 'expired'],
    ['files containing personal details', 'personal'],
    ['files containing rota.owner aplenty', 'aplenty'],
    ['look for *.ics attachments on the system', 'attachments'],
    ['re-index /cal', 're-index'],
    ['films in /cal', 'films'],
    ['/cal下姑且以rota开头的文件', '姑且'],
    ['查找 /cal 下的日志，搜索范围放宽', '放宽'],
  ])('%s', (message, word) => {
    const plan = planByRules(message, context, 'en');
    expect(plan).toMatchObject({ query: null, reason: expect.stringMatching(`^[^“]*“[^”]*${word}`) });
  });
});

describe('the same words are values where the sentence says so', () => {
  it.each<[string, Query]>([
    ['directories named orphan', { names: ['orphan'], type: 'directory' }],
    ['"orphan" dirs', { names: ['orphan'], type: 'directory' }],
    ['cache dirs', { names: ['cache'], type: 'directory' }],
    ['files with buried in the name', { names: ['*buried*'] }],
    ['files named weekly', { names: ['weekly'] }],
    ['files owned by kelly', { owner: 'kelly' }],
    ['files containing shipping', { content: { pattern: 'shipping' } }],
    ['files containing proxy_pass backend', { content: { pattern: 'proxy_pass backend' } }],
    ['search *.ics for cellar', { names: ['*.ics'], content: { pattern: 'cellar' } }],
    ['*.ics on the kafka hosts', { names: ['*.ics'], hosts: ['kafka-*'] }],
    ['排班开头的文件', { names: ['排班*'] }],
  ])('%s', (message, query) => {
    expect(planByRules(message, context)).toEqual({ query });
  });
});
