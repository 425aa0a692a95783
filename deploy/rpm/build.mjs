// Usage: npm run rpm [-- OUTPUT_DIR]. Builds the agent's RPM for x86_64; needs rpmbuild and micromamba.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { root } from '../../scripts/bundle.mjs';

/** The official builds of Node need glibc 2.28. conda-forge's run on EL7's 2.17, up to this release line. */
const NODE = 'nodejs=20.20.2';
const OLDEST_GLIBC = '2.17';
const HOME = '/usr/lib/fleetfind-agent';
const LICENCES = '/usr/share/licenses/fleetfind-agent';

const FILES = {
  'deploy/rpm/fleetfind': ['/usr/bin/fleetfind'],
  'deploy/agent.yaml': ['/etc/fleetfind/agent.yaml'],
  'deploy/systemd/fleetfind-agent.service': ['', '@'].map(
    (at) => `/usr/lib/systemd/system/fleetfind-agent${at}.service`,
  ),
  'deploy/systemd/old-systemd.conf': [`${HOME}/old-systemd.conf`],
  'deploy/systemd/30-fleetfind-agent.conf': ['/usr/lib/sysctl.d/30-fleetfind-agent.conf'],
  LICENSE: [`${LICENCES}/LICENSE`],
};
const NATIVE_PARTS = [
  '@vscode/ripgrep',
  '@vscode/ripgrep-linux-x64',
  ...['package.json', 'index.js', 'LICENSE.txt', 'build/koffi/linux_x64'].map((part) => `koffi/${part}`),
];

/**
 * @param {string} program
 * @param {string[]} args
 * @param {Record<string, string>} env
 */
function run(program, args, env = {}) {
  try {
    return execFileSync(program, args, { encoding: 'utf8', env: { ...process.env, ...env } });
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ENOENT') throw error;
    throw new Error(`Building the RPM needs ${program}. Install it, and put it on PATH.`);
  }
}

/**
 * @param {string} work
 * @param {string} tree
 */
function addNode(work, tree) {
  const prefix = join(work, 'node');
  // OpenSSL reads its configuration from a compiled-in path, which must not be one that a user could create.
  const place = ['-p', prefix, '--relocate-prefix', HOME];
  run('micromamba', ['create', '-y', '-q', ...place, '--override-channels', '-c', 'conda-forge', NODE], {
    CONDA_OVERRIDE_GLIBC: OLDEST_GLIBC,
  });
  const node = join(prefix, 'bin/node');
  cpSync(node, join(tree, HOME, 'bin/node'));
  for (const [, library = ''] of run('ldd', [node]).matchAll(/=> (.+) \(0x/g)) {
    if (library.startsWith(prefix)) cpSync(library, join(tree, HOME, 'lib', basename(library)), { dereference: true });
  }
  cpSync(join(prefix, 'share/licenses'), join(tree, LICENCES), { recursive: true });
  for (const record of readdirSync(join(prefix, 'conda-meta')).filter((name) => name.endsWith('.json'))) {
    const { name, extracted_package_dir } = JSON.parse(readFileSync(join(prefix, 'conda-meta', record), 'utf8'));
    const licences = join(extracted_package_dir, 'info/licenses');
    const target = join(tree, LICENCES, name);
    if (existsSync(licences)) cpSync(licences, target, { recursive: true });
  }
}

/** @param {string} tree */
function addAgent(tree) {
  run(process.execPath, [join(root, 'scripts/build.mjs'), 'fleetfind', 'agent', 'engine'], {
    FLEETFIND_DIST: join(tree, HOME, 'dist'),
  });
  writeFileSync(join(tree, HOME, 'package.json'), '{ "type": "module" }\n');
  for (const part of NATIVE_PARTS) {
    cpSync(join(root, 'node_modules', part), join(tree, HOME, 'node_modules', part), { recursive: true });
  }
  for (const [source, targets] of Object.entries(FILES)) {
    for (const target of targets) cpSync(join(root, source), join(tree, target));
  }
  mkdirSync(join(tree, 'var/lib/fleetfind-agent'), { recursive: true });
}

if (process.platform !== 'linux' || process.arch !== 'x64') throw new Error('Build the RPM on x86_64 Linux.');
const output = resolve(process.argv[2] ?? root);
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const name = `fleetfind-agent-${version}-1.x86_64.rpm`;
const work = mkdtempSync(join(tmpdir(), 'fleetfind-rpm-'));
try {
  const tree = join(work, 'tree');
  addNode(work, tree);
  addAgent(tree);
  run('chmod', ['-R', 'u=rwX,go=rX', tree]);
  const macros = { _topdir: work, _dbpath: join(work, 'db'), _rpmfilename: name, tree, fleetfind_version: version };
  const definitions = Object.entries(macros).flatMap(([macro, value]) => ['--define', `${macro} ${value}`]);
  run('rpmbuild', ['-bb', '--quiet', ...definitions, join(root, 'deploy/rpm/fleetfind-agent.spec')]);
  cpSync(join(work, 'RPMS', name), join(output, name));
  console.log(join(output, name));
} finally {
  rmSync(work, { recursive: true, force: true });
}
