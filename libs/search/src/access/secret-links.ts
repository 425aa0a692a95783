import type { Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { joinPath, toBuffer, type BytePath } from '../paths/byte-path';

interface Secrets {
  readonly privatePaths: BytePath[];
  isSecret(path: BytePath): boolean;
}

interface Files {
  isRemote(realPath: BytePath): boolean;
  listFiles(): AsyncIterable<BytePath[]>;
}

interface Survey {
  startedMs: number;
  inodes?: Set<string>;
  /** Resolves when the survey ends, or has had its time. It goes on for later tasks. */
  waited: Promise<unknown>;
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

const statOf = (path: BytePath): Promise<Stats | undefined> => lstat(toBuffer(path)).catch(() => undefined);
const identityOf = ({ dev, ino }: Stats): string => `${dev}:${ino}`;

/**
 * Knows which files with several names have a secret among them. Linking or renaming a file sets its ctime, so a
 * survey stays true of every file that has not changed since it began.
 */
export class SecretLinks {
  private latest: Survey | undefined;
  private finished: Survey | undefined;
  private running = Promise.resolve();

  constructor(
    private readonly secrets: Secrets,
    private readonly files: Files,
    private readonly patienceMs = PATIENCE_MS,
  ) {}

  /**
   * Undefined while a survey runs. `sinceMs` is when the task began: one survey after that is enough, however busy
   * the file.
   */
  includes(stats: Stats, sinceMs: number): boolean | undefined {
    const isStale = (survey: Survey): boolean => survey.startedMs <= Math.min(stats.ctimeMs + CLOCK_SLACK_MS, sinceMs);
    if (this.finished && !isStale(this.finished)) return this.finished.inodes!.has(identityOf(stats));
    if (!this.latest || isStale(this.latest)) this.begin(sinceMs);
    return undefined;
  }

  /** Resolves when `includes` has its answers, or when they are not worth waiting for. */
  async surveyed(): Promise<void> {
    await this.latest?.waited;
  }

  /** One survey runs at a time, and all tasks that come meanwhile share the next. */
  private begin(sinceMs: number): void {
    const survey: Survey = { startedMs: Infinity, waited: Promise.resolve() };
    this.running = this.running.then(async () => {
      survey.startedMs = Math.max(Date.now(), sinceMs + 1);
      try {
        survey.inodes = await this.findInodes();
        this.finished = survey;
      } catch {
        if (this.latest === survey) this.latest = undefined;
      }
    });
    survey.waited = Promise.race([this.running, delay(this.patienceMs, undefined, { ref: false })]);
    this.latest = survey;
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
