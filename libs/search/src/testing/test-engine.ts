import type { FileLines, Hit, HostQuery, Scope, SearchEnd, TotalsRow } from '@fleetfind/contracts';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startEngine, type Engine, type EngineSettings, type SearchObserver } from '../index';

export const ENTRY = resolve(process.env.FLEETFIND_DIST ?? 'dist', 'engine.js');

export interface TestEngineOptions extends Partial<EngineSettings> {
  withoutKoffi?: boolean;
  /** A command that the engine's Node is run through, such as `unshare -m`. */
  through?: string;
}

export interface SearchOptions extends Partial<SearchObserver> {
  scope?: Scope;
  signal?: AbortSignal;
}

export interface Answer extends SearchEnd {
  hits: Hit[];
  lines: FileLines[];
  rows: TotalsRow[];
  /** Sorted. */
  files: string[];
}

const started: TestEngine[] = [];

/** The built engine in its own process, with every answer gathered. */
export class TestEngine {
  readonly engine: Engine;
  private readonly home = mkdtempSync(join(tmpdir(), 'fleetfind-engine-'));

  constructor(roots: string[], { withoutKoffi, through = '', ...settings }: TestEngineOptions = {}) {
    const launcher = join(this.home, 'node');
    const script = `#!/bin/sh\necho $$ > '${this.home}/pid'\nexec ${through} '${process.execPath}' "$@"\n`;
    writeFileSync(launcher, script, { mode: 0o755 });
    const { execPath } = process;
    process.execPath = launcher;
    this.engine = startEngine(withoutKoffi ? this.copyAwayFromKoffi() : ENTRY, {
      roots,
      privatePaths: [],
      ...settings,
    });
    process.execPath = execPath;
    started.push(this);
  }

  /** Of the engine's first process. */
  async pid(): Promise<number> {
    await this.ready();
    return Number(readFileSync(join(this.home, 'pid')));
  }

  async ready(): Promise<this> {
    await until(() => this.engine.status().state === 'ready');
    return this;
  }

  async search(
    query: HostQuery,
    { scope = { contents: true }, signal, ...hooks }: SearchOptions = {},
  ): Promise<Answer> {
    const gathered = { hits: [] as Hit[], lines: [] as FileLines[], totals: [] as TotalsRow[] };
    const observer: SearchObserver = {
      scanned: () => {},
      following: () => {},
      ...hooks,
      batch: async (batch) => {
        (gathered[batch.type] as unknown[]).push(...(JSON.parse(batch.json.toString()) as unknown[]));
        await hooks.batch?.(batch);
      },
    };
    const end = await this.engine.search(
      { kind: 'search', scope, query },
      observer,
      signal ?? new AbortController().signal,
    );
    const { hits, lines, totals } = gathered;
    return { ...end, hits, lines, rows: totals, files: hits.map(([file]) => file).sort() };
  }

  async close(): Promise<void> {
    await this.engine.close();
    rmSync(this.home, { recursive: true, force: true });
  }

  private copyAwayFromKoffi(): string {
    mkdirSync(join(this.home, 'node_modules'));
    symlinkSync(resolve('node_modules/@vscode'), join(this.home, 'node_modules/@vscode'));
    writeFileSync(join(this.home, 'package.json'), '{"type":"module"}');
    for (const name of ['engine.js', 'engine-thread.js']) copyFileSync(join(ENTRY, '..', name), join(this.home, name));
    return join(this.home, 'engine.js');
  }
}

export async function closeEngines(): Promise<void> {
  await Promise.all(started.splice(0).map((engine) => engine.close()));
}

export async function until(condition: () => boolean): Promise<void> {
  for (const deadline = Date.now() + 55_000; !condition(); await delay(10)) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition.toString()}`);
  }
}
