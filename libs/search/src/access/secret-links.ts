import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { joinPath, toBuffer, type BytePath } from '../paths/byte-path';
import { Surveys } from './surveys';

interface Secrets {
  readonly privatePaths: BytePath[];
  /** A symbolic link makes its target a secret without setting that file's ctime. */
  readonly secretSymlinks: { changedMs: number };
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
/** Well inside a search's default time, though the index may still be building. */
const PATIENCE_MS = 10_000;
const PATHS_A_TURN = 2_000;

export const statOf = (path: BytePath): Promise<Stats | undefined> => lstat(toBuffer(path)).catch(() => undefined);
export const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/**
 * Knows which files with several names have a secret among them. Linking or renaming a file sets its ctime, so a
 * survey stays true of every file that has not changed since it began.
 */
export class SecretLinks {
  private readonly surveys: Surveys<Set<string>>;

  constructor(
    private readonly secrets: Secrets,
    private readonly files: Files,
    patienceMs = PATIENCE_MS,
  ) {
    this.surveys = new Surveys(() => this.findInodes(), patienceMs);
  }

  /**
   * Undefined while a survey runs. `sinceMs` is when the task began: one survey after that is enough, however busy
   * the file.
   */
  includes(stats: Stats, sinceMs: number): boolean | undefined {
    const changedMs = Math.max(
      Math.min(stats.ctimeMs + CLOCK_SLACK_MS, sinceMs),
      this.secrets.secretSymlinks.changedMs,
    );
    const { finished } = this.surveys;
    if (finished && finished.startedMs > changedMs) return finished.findings.has(identityOf(stats));
    this.surveys.request(changedMs);
    return undefined;
  }

  /** Resolves when `includes` has its answers, or when they are not worth waiting for. */
  surveyed(): Promise<void> {
    return this.surveys.settled();
  }

  private async findInodes(): Promise<Set<string>> {
    const inodes = new Set<string>();
    for await (const paths of this.places()) {
      for (let at = 0; at < paths.length; at += PATHS_A_TURN) {
        const some = paths.slice(at, at + PATHS_A_TURN);
        const secrets = some.filter((path) => this.secrets.isSecret(path) && !this.files.isRemote(path));
        for (const stats of await Promise.all(secrets.map(statOf))) {
          if (stats?.isFile() && stats.nlink > 1) inodes.add(identityOf(stats));
        }
        await nextTurn();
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
