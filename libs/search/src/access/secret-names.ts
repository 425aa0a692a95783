import picomatch from 'picomatch';
import { baseName, toBytePath, type BytePath } from '../paths/byte-path';

/** A glob without "/" names a file anywhere; a relative one names a path's last parts. */
const BUILT_IN_SECRETS = [
  // Password hashes
  'shadow',
  'gshadow',
  'opasswd',
  'master.passwd',
  'smbpasswd',
  'passdb.tdb',
  '*htpasswd',
  '.htdigest',
  // Private keys and key stores
  'id_{rsa,dsa,ecdsa,ed25519}*',
  'ssh_host_*key',
  '*.key',
  '*[-_.]key.pem',
  'key.pem',
  'privkey*.pem',
  '*.{p12,pfx,ppk,jks,keystore,keytab,kdbx}',
  'secring.gpg',
  'private-keys-v1.d/*',
  'etc/ssl/private/**',
  'pki/**/private/**',
  'ipsec.secrets',
  '{chap,pap}-secrets',
  '.google_authenticator',
  // Environment files
  '.env',
  '.env[._-]*',
  '*.env',
  '.envrc',
  // Cloud, kube and registry credentials
  '.aws/{credentials,config}*',
  '.aws/{sso,cli}/cache/*',
  '.azure/**',
  '.config/gcloud/**',
  '.aliyun/config.json',
  '.ossutilconfig',
  '.tccli/*.credential',
  '.cos.{conf,yaml}',
  '.obsutilconfig',
  '.oci/config*',
  '.config/doctl/config.yaml',
  '.s3cfg*',
  '.boto',
  '{.,}passwd-{s3fs,ossfs}',
  'rclone.conf',
  '.kube/*',
  '*kubeconfig',
  '*kubeconfig*.{yaml,yml,conf}',
  'kubeconfig-*',
  'etc/kubernetes/*.conf',
  'k3s.yaml',
  '.docker/config.json*',
  '.dockercfg',
  'containers/auth.json',
  'credentials.tfrc.json',
  'krb5cc_*',
  '*.tfstate',
  '.vault-token',
  '.netrc*',
  '.git-credentials*',
  '.npmrc',
  '.pypirc',
  '.config/gh/hosts.yml',
  // Database credentials
  '.pgpass*',
  '.pg_service.conf',
  '.my.cnf*',
  '.mylogin.cnf*',
  'mysql/debian.cnf',
  '.mysql_secret',
  '.erlang.cookie',
  // Histories
  '.*_history*',
  '.bash_sessions/*',
  '.history',
  '.zhistory',
  '.histfile',
  'fish_history',
  '.dbshell',
  '.viminfo',
];

const BUILT_IN_PUBLIC = ['*.pub', '.env.{example,sample,template,dist}'];

/** What editors, package managers, rotation and people add to the name of a copy. Read from the end. */
const COPY_SUFFIX =
  /(?<=([._-](?:dpkg|ucf)-[a-z]+|[~#+-]|[._ -]*(?:bak|backup|copy|\(\d+\))|[._-](?:bk|old|orig|saved?|tmp|new|sw[a-p]|un|txt|rpm(?:new|save|orig)|gz|bz2|xz|zst)|[._~-]?\d+|[._ -]*\xe5\x89\xaf\xe6\x9c\xac))/iy;

interface PathTest {
  (path: BytePath, name: BytePath): boolean;
  /** Whether a glob with a "/" can match a file in this directory. */
  reaches(directory: BytePath): boolean;
}

/** Widens a glob to every file in the directories that it reaches. */
function withAnyName(glob: string): string {
  if (/[{(][^})]*\//.test(glob)) return '**';
  return glob.endsWith('**') ? glob : `${glob.slice(0, glob.lastIndexOf('/'))}/*`;
}

function compileGlobs(globs: string[]): PathTest {
  const anyOf = (some: string[]): RegExp => {
    const sources = some.map((glob) => picomatch.makeRe(glob, { dot: true, fastpaths: false }).source);
    return new RegExp(sources.join('|') || '(?!)', 'is');
  };
  const byteGlobs = globs.map(toBytePath);
  const nameGlobs = byteGlobs.filter((glob) => !glob.includes('/'));
  const names = anyOf(nameGlobs.filter((glob) => glob[0] !== '*'));
  // Read backwards, these fail at a name's last letters.
  const endings = new RegExp(`(?<=${anyOf(nameGlobs.filter((glob) => glob[0] === '*')).source})`, 'isy');
  const pathGlobs = byteGlobs
    .filter((glob) => glob.includes('/'))
    .map((glob) => (glob[0] === '/' ? glob : `**/${glob}`));
  const paths = anyOf(pathGlobs);
  const neighbours = anyOf(pathGlobs.map(withAnyName));

  // Files come directory by directory, and few directories can hold a file that a path glob names.
  let lastDirectory: BytePath | undefined;
  let worthTesting = false;
  const reaches = (directory: BytePath): boolean => neighbours.test(`${directory}/x`);
  const test = (path: BytePath, name: BytePath): boolean => {
    endings.lastIndex = name.length;
    if (names.test(name) || endings.test(name)) return true;
    const directory = path.slice(0, -name.length - 1);
    if (directory !== lastDirectory) [lastDirectory, worthTesting] = [directory, reaches(directory)];
    return worthTesting && paths.test(path);
  };
  return Object.assign(test, { reaches });
}

/** Tells secrets by their paths. The host's `allow` wins over the built-in list and over its own `add`. */
export class SecretNames {
  private readonly secret = compileGlobs(BUILT_IN_SECRETS);
  private readonly harmless = compileGlobs(BUILT_IN_PUBLIC);
  private readonly added: PathTest;
  private readonly allowed: PathTest;

  constructor({ add = [], allow = [] }: { add?: string[]; allow?: string[] } = {}) {
    this.added = compileGlobs(add);
    this.allowed = compileGlobs(allow);
  }

  isAllowed(path: BytePath): boolean {
    return this.allowed(path, baseName(path));
  }

  /** Whether files can be secrets for lying in a directory of this path. */
  mayHoldSecrets(directory: BytePath): boolean {
    return this.secret.reaches(directory) || this.added.reaches(directory);
  }

  /** Whether the path names a secret, or a backup or editor's copy of one. */
  isSecret(path: BytePath): boolean {
    const directory = path.slice(0, path.lastIndexOf('/') + 1);
    let name = path.slice(directory.length);
    for (let isCopy = false; name; isCopy = true) {
      // Vim hides its swap and undo files behind a dot; Emacs wraps its own in "#".
      const unwrapped = isCopy && (name[0] === '.' || name[0] === '#') ? name.slice(1) : '';
      if (this.lists(directory, name) || (unwrapped && this.lists(directory, unwrapped))) return !this.isAllowed(path);
      COPY_SUFFIX.lastIndex = name.length;
      const suffix = COPY_SUFFIX.exec(name)?.[1];
      if (!suffix) return false;
      name = name.slice(0, -suffix.length);
    }
    return false;
  }

  private lists(directory: BytePath, name: BytePath): boolean {
    const path = directory + name;
    return (this.secret(path, name) && !this.harmless(path, name)) || this.added(path, name);
  }
}
