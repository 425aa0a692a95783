import { controlSchema, HEARTBEAT_MS, type Heartbeat } from '@fleetfind/contracts';
import { Worker, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { randomBytes } from 'node:crypto';
import { connect, createConnection, type ErrorListener, type RedisAddress } from '../connection';
import { HOST_QUEUE, HostKeys } from '../host-keys';
import { PubSub } from '../pub-sub';
import { LUA_NOW, script } from '../script';
import { ClaimedJob } from './claimed-job';

export interface HostCredentials extends RedisAddress {
  hostId: string;
  redisUser: string;
  password: string;
}

export interface JobTaker {
  /** Resolves when there is room for another job. */
  room(): Promise<void>;
  run(job: ClaimedJob): Promise<void>;
}

/** Stores `firstBeat lastBeat json`, forgets processes long gone, and gives the concurrency that an admin set. */
const beat = script<string | null>(
  'ffBeat',
  `${LUA_NOW}
  local since = string.match(redis.call('HGET', KEYS[1], ARGV[1]) or '', '^%d+') or string.format('%d', now)
  redis.call('HSET', KEYS[1], ARGV[1], since .. ' ' .. string.format('%d', now) .. ' ' .. ARGV[2])
  local beats = redis.call('HGETALL', KEYS[1])
  for i = 1, #beats, 2 do
    if now - (tonumber(string.match(beats[i + 1], ' (%d+)')) or 0) > ${6 * HEARTBEAT_MS} then
      redis.call('HDEL', KEYS[1], beats[i])
    end
  end
  return redis.call('GET', KEYS[2])`,
);

function createHostConnection({ redisUser, password, ...address }: HostCredentials): Redis {
  return createConnection(address, {
    username: redisUser,
    password,
    // The check needs INFO, which hosts are denied.
    enableReadyCheck: false,
    autoResubscribe: false,
    // Jitter keeps a fleet that lost Redis together from coming back together.
    retryStrategy: (attempt) => Math.round(Math.min(attempt * 400, 3_000) * (0.25 + 0.75 * Math.random())),
  });
}

/** Rejects, with the cause, unless these credentials can sign in now. */
export async function probeRedis(credentials: HostCredentials): Promise<void> {
  const redis = createHostConnection(credentials).on('error', () => undefined);
  await connect(redis).finally(() => redis.disconnect());
}

/** One agent process's three connections to Redis: commands, control messages, and BullMQ's wait for jobs. */
export class HostLink {
  readonly worker = randomBytes(9).toString('base64url');
  private readonly keys: HostKeys;
  private readonly redis: Redis;
  private readonly pubSub: PubSub;
  private readonly jobs = new Map<string, ClaimedJob>();
  private queueWorker?: Worker;

  constructor(
    credentials: HostCredentials,
    private readonly onError: ErrorListener,
  ) {
    this.keys = new HostKeys(credentials.hostId);
    this.redis = createHostConnection(credentials).on('error', onError);
    this.pubSub = new PubSub(createHostConnection(credentials).on('error', onError));
  }

  /** Resolves once Redis has been reached. `beatNow` is called when the settings may have changed. */
  async listen(beatNow: () => void): Promise<void> {
    await this.pubSub.subscribe(this.keys.controlChannel, (text) => this.obey(text, beatNow));
    await this.pubSub.subscribe(this.keys.workerChannel(this.worker), () => undefined);
    this.pubSub.onReconnect(beatNow);
  }

  takeJobs(taker: JobTaker): void {
    this.queueWorker = new Worker(HOST_QUEUE, (job: Job) => this.take(job, taker), {
      connection: this.redis,
      prefix: this.keys.prefix,
      skipVersionCheck: true,
      drainDelay: 10,
      lockDuration: 10_000,
      stalledInterval: 10_000,
      runRetryDelay: 500,
    }).on('error', this.onError);
  }

  get connected(): boolean {
    return this.redis.status === 'ready';
  }

  get localAddress(): string {
    return this.redis.stream?.localAddress ?? '';
  }

  /** Gives the concurrency that an admin has set, if any. */
  async beat(heartbeat: Heartbeat): Promise<number | undefined> {
    const keys = [this.keys.heartbeats, this.keys.concurrency];
    return Number(await beat(this.redis, keys, [this.worker, JSON.stringify(heartbeat)])) || undefined;
  }

  async stopTaking(): Promise<void> {
    await this.queueWorker?.close(!this.connected);
  }

  close(): void {
    for (const job of this.jobs.values()) job.abandon();
    this.queueWorker?.disconnect().catch(() => undefined);
    this.pubSub.close();
    this.redis.disconnect();
  }

  /**
   * BullMQ runs one of these at a time, and it returns as soon as there is room for another. So the taker alone
   * decides how many run, and a raised concurrency counts at once, which BullMQ's own does not.
   */
  private async take({ id = '', data }: Job, taker: JobTaker): Promise<void> {
    if (this.jobs.has(id)) return;
    const job = new ClaimedJob(this.redis, this.keys, id, data);
    this.jobs.set(id, job);
    // The concurrency may have been lowered while this process waited for a job.
    await taker.room();
    const claimed = await job.claim(this.worker).catch(() => false);
    const run = claimed ? taker.run(job) : Promise.resolve();
    void run.catch(this.onError).finally(() => this.jobs.delete(id));
    await taker.room();
  }

  private obey(text: string, beatNow: () => void): void {
    const control = controlSchema.safeParse(JSON.parse(text)).data;
    if (control?.type === 'settings') beatNow();
    else if (control) this.jobs.get(control.job)?.obey(control);
  }
}
