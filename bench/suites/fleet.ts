import { symlinkSync, writeFileSync } from 'node:fs';
import { startLoopbackSsh } from '../harness/loopback-ssh';
import { requirePeers } from '../harness/peers';
import { race, type Peer } from '../harness/race';
import { EVERYTHING, withFleet, type Suite } from '../harness/suite';
import { search } from '../harness/timed-search';
import { quote, shell } from '../harness/timed-shell';
import { RARE_NAME } from './name-race';

const HOSTS = Array.from({ length: 16 }, (_host, number) => `host${number}`);

/** `dir` holds a link to each host's tree, and each host's plocate index, under that host's name. */
function peersOver(config: string, dir: string, trees: string[]): Peer[] {
  const clush = (command: string): Peer['run'] =>
    shell(`clush -N -f 16 -w ${HOSTS.join(',')} -R exec ${quote(`ssh -F ${config} %h ${quote(command)}`)}`);
  const plocate = HOSTS.map((host) => `ssh -F ${config} ${host} plocate -d ${dir}/${host}.index -i -b nginx &`).join(
    ' ',
  );
  writeFileSync(
    `${dir}/inventory`,
    HOSTS.map((host, number) => `${host} tree=${trees[number]} ansible_python_interpreter=auto_silent\n`).join(''),
  );
  const ansibleEnv = {
    ANSIBLE_SSH_ARGS: `-F ${config} -o ControlPath=${config.replace(/ssh_config$/, '%n')}`,
    ANSIBLE_PIPELINING: 'true',
    ANSIBLE_HOME: dir,
  };
  const ansibleFind = `ansible all -i ${dir}/inventory -f 16 -o -m find -a 'paths={{ tree }} patterns=${RARE_NAME} recurse=true hidden=true'`;
  const pathsIn = (lines: string[]): string[] =>
    lines.flatMap((line) =>
      (JSON.parse(line.slice(line.indexOf('{'))) as { files: { path: string }[] }).files.map(({ path }) => path),
    );
  return [
    { name: 'parallel ssh, plocate (stale index)', run: shell(`${plocate} wait`), leastRatio: 2 },
    { name: 'clush, fd', run: clush(`fd -u -i -tf -tl -g '${RARE_NAME}' $(readlink ${dir}/%h)`), leastRatio: 20 },
    { name: 'clush, find', run: clush(`find $(readlink ${dir}/%h) -type f -iname '${RARE_NAME}'`), once: true },
    { name: "Ansible's find module", run: shell(ansibleFind, pathsIn, ansibleEnv), leastRatio: 100, once: true },
  ];
}

export const fleet: Suite = (data) => {
  requirePeers('ssh', 'sshd', 'clush', 'ansible', 'plocate', 'updatedb');
  const trees = HOSTS.map((_host, number) => data.tree(50_000, number));
  const hosts = Object.fromEntries(HOSTS.map((host, number) => [host, { roots: [trees[number]!] }]));
  return withFleet({ hosts }, async function* (api) {
    const dir = data.scratch('fleet');
    for (const [number, host] of HOSTS.entries()) {
      symlinkSync(trees[number]!, `${dir}/${host}`);
      await shell(
        `updatedb -l 0 --prunepaths '' --prune-bind-mounts no -U ${quote(trees[number]!)} -o ${dir}/${host}.index`,
      )();
    }
    const ssh = await startLoopbackSsh(HOSTS);
    const ours = search(api, { names: [RARE_NAME], ...EVERYTHING });
    yield race({
      case: '16 hosts of 50,000 files: rare name',
      ours,
      peers: peersOver(ssh.config, dir, trees),
      runs: 15,
    }).finally(() => ssh.stop());
  });
};
