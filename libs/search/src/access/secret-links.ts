import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { joinPath, toBuffer, type BytePath } from '../paths/byte-path';

interface Secrets {
  readonly privatePaths: BytePath[];
  isSecret(path: BytePath): boolean;
}

interface Files {
  isRemote(realPath: BytePath): boolean;
  listFiles(): AsyncIterable<BytePath[]>;
}

/** Secrets that seldom lie inside a root, yet on the same file system as one. */
const SYSTEM_SECRETS = ['/etc/shadow', '/etc/shadow-', '/etc/gshadow', '/etc/gshadow-'];
const SYSTEM_HOME = '/root';
const HOME_DEPTH = 2;
const PRIVATE_DEPTH = 8;
/** File times lag behind the clock by up to a timer tick. */
const CLOCK_SLACK_MS = 20;

const statOf = (path: BytePath): Promise<Stats | undefined> => lstat(toBuffer(path)).catch(() => undefined);
const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/**
 * Knows which files with several names have a secret among them. Linking or renaming a file sets its ctime, so a
 * survey stays true of every file that has not changed since it began.
 */
export class SecretLinks {
  private survey: { startedMs: number; inodes: Promise<Set<string>> } | undefined;

  constructor(
    private readonly secrets: Secrets,
    private readonly files: Files,
  ) {}

  /** `sinceMs` is when the task began: one survey after that is enough, however busy the file. */
  async includes(stats: Stats, sinceMs: number): Promise<boolean> {
    if (!this.survey || this.survey.startedMs <= Math.min(stats.ctimeMs + CLOCK_SLACK_MS, sinceMs)) {
      const inodes = this.findInodes();
      this.survey = { startedMs: Math.max(Date.now(), sinceMs + 1), inodes };
      inodes.catch(() => (this.survey = undefined));
    }
    return (await this.survey.inodes).has(identityOf(stats));
  }

  private async findInodes(): Promise<Set<string>> {
    const inodes = new Set<string>();
    for await (const paths of this.places()) {
      for (const path of paths.filter((each) => this.secrets.isSecret(each) && !this.files.isRemote(each))) {
        const stats = await statOf(path);
        if (stats?.isFile() && stats.nlink > 1) inodes.add(identityOf(stats));
      }
    }
    return inodes;
  }

  private async *places(): AsyncGenerator<BytePath[]> {
    yield [...SYSTEM_SECRETS, ...this.secrets.privatePaths];
    yield* this.below(SYSTEM_HOME, HOME_DEPTH);
    for (const path of this.secrets.privatePaths) yield* this.below(path, PRIVATE_DEPTH);
    yield* this.files.listFiles();
  }

  private async *below(directory: BytePath, depth: number): AsyncGenerator<BytePath[]> {
    if (depth === 0 || this.files.isRemote(directory) || !(await statOf(directory))?.isDirectory()) return;
    const names = await readdir(toBuffer(directory), 'latin1').catch(() => []);
    const paths = names.map((name) => joinPath(directory, name));
    yield paths;
    for (const path of paths) yield* this.below(path, depth - 1);
  }
}
