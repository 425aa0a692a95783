import { planByRules } from './plan-by-rules';

const SAMPLES = [
  'the 5 largest *.log files under /var on web-01 owned by root, changed since Monday, containing "x"',
  'List all regular files/directories in the current folder whose names start with abc, and print their sizes',
  'search the sytem for world-writable jars over 10 MB not modified in 3 days, ignoring errors, except in .git',
  'disk is full on the web hosts! files with mode 644 and nginx in the name, 2 levels deep, as CSV',
  '/etc 下昨天改过的、大于 1M、其他人可写的文件，排除 .git 目录',
  '服务挂了，web-01 上名字带报价的文件，上周三改的，最大的三个',
  'files changed last month',
  'errors between 14:00 and 14:10 on Feb 3',
  'errors from 2026-01-02 10:00 to 3pm yesterday',
  '2月3日下午2点到3点的报错',
  'find /srv -name "*.tmp" -mtime +7',
  'grep -rniE "a|b" /srv',
  'delete suspicious files',
];
/** V8 compiles a regular expression to machine code on its second use, and optimises the parser once it is hot. */
const ROUNDS = 3;

/** The first plans are slow, as they load time zone data and compile the calendar's patterns; this pays for that early. */
export function warmUpRules(): void {
  for (let round = 0; round < ROUNDS; round++) {
    const hosts = [{ name: 'web-01', labels: { role: 'web' } }];
    for (const sample of SAMPLES) planByRules(sample, { now: Date.now(), timeZone: 'Asia/Shanghai', hosts });
  }
}
