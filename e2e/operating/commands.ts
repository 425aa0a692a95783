import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { nodeTransport } from '@fleetfind/client/node';
import {
  cleanEnvironment,
  FLEETFIND,
  makeTree,
  ServiceProcess,
  TestApi,
  type Call,
  type Environment,
} from '@fleetfind/testkit';

export interface Finished {
  status: number | null;
  stdout: string;
  /** stdout, then stderr. */
  output: string;
}

/** Runs a program to its end. */
export async function run([program = '', ...args]: string[], env: Environment = {}, cwd?: string): Promise<Finished> {
  const child = spawn(program, args, {
    cwd,
    env: { ...cleanEnvironment(), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status, stdout, output: stdout + stderr };
}

/** Gives stdout, and fails with the output unless the status is 0. */
export async function succeed(command: string[], env?: Environment, cwd?: string): Promise<string> {
  const { status, stdout, output } = await run(command, env, cwd);
  if (status !== 0) throw new Error(`${command.join(' ')} ended with ${status}:\n${output}`);
  return stdout;
}

export const COMMAND = [process.execPath, FLEETFIND];

/** Never sees the data directories of whoever runs the tests. */
export function fleetfind(args: string[], env: Environment = {}): Promise<Finished> {
  return run([...COMMAND, ...args], { XDG_DATA_HOME: makeTree(), ...env });
}

/** A TestApi that trusts a private CA. */
export class TlsApi extends TestApi {
  constructor(
    url: string,
    token: string,
    readonly ca?: string,
  ) {
    super(url, token);
  }

  override async fetch(path: string, { body, method = body ? 'POST' : 'GET' }: Call = {}): Promise<Response> {
    const headers = { authorization: `Bearer ${this.token}`, ...(body ? { 'content-type': 'application/json' } : {}) };
    const reply = await nodeTransport(this.ca).send({
      method,
      url: this.url + path,
      headers,
      body: JSON.stringify(body),
    });
    const bytes = reply.status === 204 ? null : (Readable.toWeb(reply.body as Readable) as ReadableStream);
    return new Response(bytes, { status: reply.status });
  }
}

export interface Up {
  process: ServiceProcess;
  api: TestApi;
  link: string;
}

const services: ServiceProcess[] = [];

export function startService(args: string[], env?: Environment, launcher?: string[]): ServiceProcess {
  services.push(new ServiceProcess(args, env, launcher));
  return services.at(-1)!;
}

/** For `afterEach` or `afterAll`. */
export async function stopServices(): Promise<void> {
  for (const service of services.splice(0).reverse()) await service.stop();
}

export async function startUp(dataDir: string, flags: string[], env?: Environment, launcher?: string[]): Promise<Up> {
  const up = startService(['up', '--port', '0', '--data-dir', dataDir, ...flags], env, launcher);
  const link = await up.waitFor(() => /Sign in: (\S+)\n/.exec(up.output)?.[1]);
  const { url, token, ca } = JSON.parse(readFileSync(`${dataDir}/running.json`, 'utf8'));
  return { process: up, api: new TlsApi(url, token, ca), link };
}

function parentsOfLiveProcesses(): Map<number, number> {
  const parents = new Map<number, number>();
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    try {
      const [, state, parent] = /.*\) (\w) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
      if (state !== 'Z') parents.set(Number(pid), Number(parent));
    } catch {
      // It ended meanwhile.
    }
  }
  return parents;
}

export function descendantsOf(pid: number, parents = parentsOfLiveProcesses()): number[] {
  const children = [...parents].filter(([, parent]) => parent === pid).map(([child]) => child);
  return children.flatMap((child) => [child, ...descendantsOf(child, parents)]);
}

export function stillAlive(pids: number[]): number[] {
  const alive = parentsOfLiveProcesses();
  return pids.filter((pid) => alive.has(pid));
}
