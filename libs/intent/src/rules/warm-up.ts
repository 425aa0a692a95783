import { planByRules } from './plan-by-rules';

const SAMPLES = [
  'the 5 largest *.log files under /var on web-01 owned by root, changed since Monday, containing "x"',
  '/etc 下昨天改过的、大于 1M、其他人可写的文件，排除 .git 目录',
  'find /srv -name "*.tmp" -mtime +7',
];

/** The first plans are slow, as they load time zone data and compile the calendar's patterns; this pays for that early. */
export function warmUpRules(): void {
  for (const sample of SAMPLES) planByRules(sample, { now: Date.now(), timeZone: 'Asia/Shanghai', hosts: [] });
}
