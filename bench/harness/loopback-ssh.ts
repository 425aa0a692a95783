import { findOnPath } from '@fleetfind/redis-server';
import { freePort, until } from '@fleetfind/testkit';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface LoopbackSsh {
  /** For `ssh -F`. Every host name in it reaches the benchmark's own sshd, over a connection that is already open. */
  config: string;
  stop(): void;
}

export async function startLoopbackSsh(hosts: string[]): Promise<LoopbackSsh> {
  // Not under the data directory: the path of a control socket must be short.
  const dir = mkdtempSync(join(tmpdir(), 'fleetfind-ssh-'));
  const port = await freePort();
  for (const key of ['host', 'user'])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(dir, key)]);
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const write = (name: string, lines: string[]): string => {
    writeFileSync(join(dir, name), `${lines.join('\n')}\n`);
    return join(dir, name);
  };
  const serverConfig = write('sshd_config', [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${dir}/host`,
    `AuthorizedKeysFile ${dir}/user.pub`,
    'PidFile none',
    'StrictModes no',
    'PasswordAuthentication no',
    'KbdInteractiveAuthentication no',
    'MaxStartups 100',
    // An empty home, so that no start-up file of this user's shell slows the peers.
    `SetEnv HOME=${dir} PATH=${process.env['PATH']} LC_ALL=C.UTF-8`,
  ]);
  const config = write('ssh_config', [
    'HostName 127.0.0.1',
    `Port ${port}`,
    `IdentityFile ${dir}/user`,
    `UserKnownHostsFile ${dir}/known_hosts`,
    'StrictHostKeyChecking accept-new',
    'BatchMode yes',
    'LogLevel ERROR',
    `ControlPath ${dir}/%n`,
  ]);
  const children = [spawn(findOnPath('sshd')!, ['-D', '-f', serverConfig], { stdio: 'ignore' })];
  const stop = (): void => {
    for (const child of children) child.kill();
    rmSync(dir, { recursive: true, force: true });
  };
  const ssh = (...args: string[]): Promise<unknown> => promisify(execFile)('ssh', ['-F', config, ...args]);
  try {
    await until(() => ssh(hosts[0]!, 'true'));
    children.push(...hosts.map((host) => spawn('ssh', ['-F', config, '-M', '-N', host], { stdio: 'ignore' })));
    for (const host of hosts) await until(() => ssh('-O', 'check', host));
    return { config, stop };
  } catch (error) {
    stop();
    throw error;
  }
}
