import { planByRules } from './plan-by-rules';

const SAMPLES = [
  'the 5 largest *.log files under /var on web-01 owned by root, changed since Monday, containing "x"',
  '/etc 下昨天改过的、大于 1M、其他人可写的文件，排除 .git 目录',
  'files changed yesterday',
  'errors between 14:00 and 14:10 on Feb 3',
  '2月3日下午2点到3点的报错',
  'find /srv -name "*.tmp" -mtime +7',
];

/** The first plans are slow, as they load time zone data and compile the calendar's patterns; this pays for that early. */
export function warmUpRules(): void {
  // V8 compiles a regular expression to machine code on its second use.
  for (const sample of [...SAMPLES, ...SAMPLES])
    planByRules(sample, { now: Date.now(), timeZone: 'Asia/Shanghai', hosts: [] });
}
