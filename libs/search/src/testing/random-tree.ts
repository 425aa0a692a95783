import type { HostQuery } from '@fleetfind/contracts';
import * as fs from 'node:fs';
import { userInfo } from 'node:os';
import { isWithin, toBuffer, toBytePath, toText, type BytePath } from '../paths/byte-path';

const STEMS = [
  'a',
  'b',
  'App',
  'nginx',
  'NGINX',
  '.hid',
  '-rf',
  'x y',
  'l\nf',
  '[1]',
  'q?',
  's*',
  '日志',
  'Émile',
  'émile',
  'ΩMEGA',
  '\u212Aey',
  'key',
]
  .map(toBytePath)
  .concat('bad\xfe', '\xd6\xd0\xce\xc4');
const ENDINGS = ['', '', '.log', '.LOG', '.conf', '.log.1', '2'];
const GLOBS =
  String.raw`* *.log *.LOG *nginx* nginx* a ? ?? *.c* [a-b]* [!a]* [[:upper:]]* *[[:digit:]] \[1\]* [[]* q\?* s\** *日志* 日? é* É* ωmega* *key* K* .* -* *g*g* bad?* *.log.[0-9] *[]]* [`.split(
    ' ',
  );
const TEXTS = ['', 'listen 443;\n', 'LISTEN 80;\nerror\n', '连接超时\n', 'no newline error', 'x'.repeat(5_000)];
const PATTERNS = ['listen', 'LISTEN 443', 'error', '超时', 'absent'];
const MODES = [0o644, 0o600, 0o755, 0o4755, 0o666];
const TIMES = [1e12, 1.5e12, 1.5e12 + 1_000, 1.7e12];
const MOST_ENTRIES = 250;

/** Changes a tree, and makes up queries on it, in an order that its seed fixes. */
export class RandomTree {
  readonly root: string;
  private readonly spare: string;
  private moves = 0;

  constructor(
    home: string,
    private state: number,
  ) {
    this.root = `${home}/root`;
    this.spare = `${home}/spare`;
    for (const directory of [this.root, this.spare]) fs.mkdirSync(directory);
  }

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  change(): void {
    const { files, directories } = this.survey();
    const fresh = (): Buffer => toBuffer(`${this.pick(directories)}/${this.pick(STEMS)}${this.pick(ENDINGS)}`);
    const file = (): Buffer => toBuffer(this.pick(files) ?? `${this.root}/none`);
    const directory = (): Buffer => toBuffer(this.pick(directories.slice(1)) ?? `${this.root}/none`);
    const away = (): string => `${this.spare}/${this.moves++ % 6}`;
    const moveAway = (path: fs.PathLike, to = away()): string => {
      fs.rmSync(to, { recursive: true, force: true });
      fs.renameSync(path, to);
      return to;
    };
    const create = (): void => fs.writeFileSync(fresh(), this.pick(TEXTS), { flag: 'wx' });
    const makeDirectory = (): void => fs.mkdirSync(fresh());
    const remove = (): void => fs.rmSync(directory(), { recursive: true });
    const changes = [
      ...Array<() => void>(8).fill(files.length + directories.length < MOST_ENTRIES ? create : remove),
      ...Array<() => void>(5).fill(makeDirectory),
      () => fs.symlinkSync(this.pick([directory(), file(), toBuffer('..')]), fresh()),
      () => fs.linkSync(file(), fresh()),
      () => fs.unlinkSync(file()),
      () => fs.renameSync(file(), fresh()),
      () => fs.renameSync(directory(), fresh()),
      () => fs.renameSync(directory(), fresh()),
      () => fs.appendFileSync(file(), this.pick(TEXTS)),
      () => fs.chmodSync(file(), this.pick(MODES)),
      () => fs.utimesSync(file(), 0, this.pick(TIMES) / 1_000),
      () => fs.renameSync(`${this.spare}/${this.pick([0, 1, 2, 3, 4, 5])}`, fresh()),
      () => fs.writeFileSync(`${this.spare}/${this.pick([0, 1, 2, 3, 4, 5])}/away${this.moves % 3}.log`, ''),
      () => {
        const replaced = directory();
        if (this.chance(0.5)) moveAway(replaced);
        else fs.rmdirSync(replaced);
        fs.mkdirSync(replaced);
      },
      () => {
        const [one, other] = [this.pick(directories), this.pick(directories)];
        if (isWithin(one, other) || isWithin(other, one)) return;
        const held = moveAway(toBuffer(one));
        fs.renameSync(toBuffer(other), toBuffer(one));
        fs.renameSync(held, toBuffer(other));
      },
      () => {
        if (!this.chance(0.15)) return;
        const held = moveAway(this.root);
        fs.mkdirSync(this.root);
        fs.renameSync(held, `${this.root}/old`);
      },
    ];
    try {
      this.pick(changes)();
    } catch (error) {
      // A change that the file system refuses, such as a directory moved into itself, changes nothing.
      if (!(error as NodeJS.ErrnoException).code) throw error;
    }
  }

  /** Start directories that both a query and a command line can name. */
  paths(): string[] {
    const plain = this.survey().directories.filter((path) => !/[*?[\xfe\xd6]/.test(path));
    return this.chance(0.6) ? [this.root] : this.some(plain).map(toText);
  }

  query(): HostQuery {
    const sometimes = <Value>(probability: number, make: () => Value): Value | undefined =>
      this.chance(probability) ? make() : undefined;
    const perm = (): HostQuery['perm'] => ({
      mode: this.pick(['644', '4000', '022', '0']),
      match: this.pick(['exact', 'all', 'any'] as const),
    });
    const content = sometimes(0.1, () => ({ pattern: this.pick(PATTERNS), absent: this.chance(0.2) }));
    const { uid, gid, username } = userInfo();
    return {
      content,
      names: sometimes(0.6, () => this.some(GLOBS)),
      exclude: sometimes(0.15, () => this.some(GLOBS)),
      type: sometimes(content ? 0 : 0.5, () => this.pick(['file', 'directory', 'symlink', 'any', 'any'] as const)),
      caseSensitive: this.chance(0.3),
      maxDepth: sometimes(0.2, () => this.pick([1, 2, 3])),
      minSize: sometimes(0.08, () => this.pick([0, 1, 12, 13])),
      maxSize: sometimes(0.08, () => this.pick([13, 17, 5_000])),
      modifiedAfter: sometimes(0.08, () => this.pick(TIMES)),
      modifiedBefore: sometimes(0.08, () => this.pick(TIMES)),
      changedAfter: sometimes(0.05, () => Date.now() - this.pick([20, 200, 2_000])),
      empty: sometimes(0.1, () => this.chance(0.6)),
      owner: sometimes(0.05, () => this.pick([username, uid, uid + 1])),
      group: sometimes(0.05, () => this.pick([gid, String(gid), gid + 1])),
      perm: sometimes(0.08, perm),
      not: sometimes(0.08, () => this.pick([{ perm: perm() }, { owner: uid + 1 }, { group: gid }])),
    };
  }

  private survey(): { files: BytePath[]; directories: BytePath[] } {
    const files: BytePath[] = [];
    const directories = [this.root];
    for (const directory of directories) {
      for (const entry of fs.readdirSync(toBuffer(directory), { withFileTypes: true, encoding: 'buffer' })) {
        const path = `${directory}/${entry.name.toString('latin1')}`;
        if (entry.isDirectory()) directories.push(path);
        else if (entry.isFile()) files.push(path);
      }
    }
    return { files, directories };
  }

  private some<Item>(items: readonly Item[]): Item[] {
    return Array.from({ length: this.pick([1, 1, 2, 3]) }, () => this.pick(items));
  }

  private pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)]!;
  }

  private random(): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return this.state / 2 ** 32;
  }
}
