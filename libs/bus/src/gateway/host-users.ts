import type { Redis } from 'ioredis';
import { HOST_KEY_PREFIX, HOST_USER_PREFIX, HostKeys } from '../host-keys';

/** What BullMQ's worker and our scripts need. Nothing here lists keys, channels, clients or scripts. */
const HOST_COMMANDS = `+@string +@hash +@list +@set +@sortedset +@stream -@dangerous
  +del +unlink +exists +type +rename +expire +pexpire +pttl +persist
  +eval +evalsha +multi +exec +time +publish +subscribe +unsubscribe +ping +hello +auth`.split(/\s+/);

/** Each host's Redis user, and the keys under its name. */
export class HostUsers {
  constructor(private readonly redis: Redis) {}

  async grant(hostId: string, passwordSha256: string): Promise<void> {
    const { user, everything } = new HostKeys(hostId);
    const reach = ['resetkeys', `~${everything}`, 'resetchannels', `&${everything}`];
    await this.redis.acl('SETUSER', user, 'on', 'resetpass', `#${passwordSha256}`, ...reach, '-@all', ...HOST_COMMANDS);
  }

  /** Redis closes the user's connections at once. */
  async revoke(hostId: string): Promise<void> {
    const keys = new HostKeys(hostId);
    await this.redis.acl('DELUSER', keys.user);
    for await (const page of this.scan(keys.everything)) await this.redis.unlink(page);
  }

  async hostIds(): Promise<string[]> {
    const users = await this.redis.acl('USERS');
    return users.filter((user) => user.startsWith(HOST_USER_PREFIX)).map((user) => user.slice(HOST_USER_PREFIX.length));
  }

  /** The bytes that each host holds. ACLs cannot cap that, so it is measured. */
  async memoryByHost(): Promise<Map<string, number>> {
    const usage = new Map<string, number>();
    for await (const page of this.scan(`${HOST_KEY_PREFIX}*`)) {
      // SAMPLES 0 measures every element: a sample would miss one huge entry among small ones.
      const sizes = await this.redis.pipeline(page.map((key) => ['call', 'MEMORY', 'USAGE', key, 'SAMPLES', 0])).exec();
      page.forEach((key, index) => {
        const hostId = key.toString().slice(HOST_KEY_PREFIX.length).split(':', 1)[0] ?? '';
        usage.set(hostId, (usage.get(hostId) ?? 0) + Number(sizes?.[index]?.[1] ?? 0));
      });
    }
    return usage;
  }

  /** As bytes, since a host may choose key names that are not UTF-8. */
  private async *scan(match: string): AsyncGenerator<Buffer[]> {
    for await (const page of this.redis.scanBufferStream({ match, count: 1_000 }) as AsyncIterable<Buffer[]>) {
      if (page.length) yield page;
    }
  }
}
