import { makeTree, startFleet, type TestFleet } from '@fleetfind/testkit';
import { gzipSync } from 'node:zlib';

/** Stands for the million that fill a real disk. */
export const SMALL_FILES = 3_000;
export const HOSTS = ['web-01', 'web-02', 'web-03'] as const;
export type Host = (typeof HOSTS)[number];

export interface IncidentFleet {
  fleet: TestFleet;
  /** The same path on every host, each of which has its own files there. */
  root: string;
  /** Where the test itself finds them. */
  trees: Record<Host, string>;
  /** Yesterday's date in UTC, which the logs are stamped with. */
  day: string;
}

const nginxConf = (workers: number): string =>
  ['user nginx;', `worker_processes ${workers};`, '# 主配置', 'http {', '  keepalive_timeout 65;', '}', ''].join('\n');

/** A line a second from 13:55:00 to 14:14:59, of which those at `timeouts` (HH:MM:SS) are errors. */
function appLog(day: string, timeouts: string[]): string {
  return Array.from({ length: 1_200 }, (_, second) => {
    const time = new Date(Date.parse(`${day}T13:55:00Z`) + second * 1_000).toISOString();
    const failed = timeouts.includes(time.slice(11, 19));
    return `${time} ${failed ? 'ERROR upstream timeout <b>订单</b>' : `INFO served request ${second + 1}`}\n`;
  }).join('');
}

/** Gives an agent a mount namespace of its own, in which `tree` lies at `root`. */
function seeing(tree: string, root: string): string[] {
  return [
    'unshare',
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    'mount --bind "$0" "$1" && shift && exec "$@"',
    tree,
    root,
  ];
}

/** Three web hosts after a bad afternoon: timeouts in the logs, one odd configuration and one full disk. */
export async function startIncidentFleet(): Promise<IncidentFleet> {
  const day = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
  const sessions = Array.from({ length: SMALL_FILES }, (_, at) => [`lib/php/sessions/sess_${at}`, 'x'] as const);
  const everywhere = {
    'etc/nginx.conf': nginxConf(4),
    'live/app.log': 'before\n',
    'lib/cache/blob': 'x'.repeat(200_000),
  };
  const trees = {
    'web-01': makeTree({
      ...everywhere,
      'etc/motd': 'hi\n',
      'log/app.log': appLog(day, ['13:59:59', '14:00:00', '14:07:00']),
    }),
    'web-02': makeTree({
      ...everywhere,
      ...Object.fromEntries(sessions),
      'etc/motd': 'hi\n',
      'log/app.log.1.gz': gzipSync(appLog(day, ['14:03:00', '14:10:00'])),
    }),
    'web-03': makeTree({ ...everywhere, 'etc/nginx.conf': nginxConf(1), 'log/app.log': appLog(day, ['14:05:00']) }),
  };
  const root = makeTree();
  const hosts = HOSTS.map(
    (host) => [host, { roots: [root], launcher: seeing(trees[host], root), env: { TZ: 'UTC' } }] as const,
  );
  return { fleet: await startFleet({ hosts: Object.fromEntries(hosts) }), root, trees, day };
}
