import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { FleetfindError } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';

/** One of OWASP's equivalent settings for scrypt: the one that needs 32 MiB. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;
const MAX_WAITING = 32;

@Injectable()
export class Passwords {
  private lastHash: Promise<unknown> = Promise.resolve();
  private waiting = 0;

  async hash(password: string): Promise<string> {
    const salt = randomBytes(16).toString('base64url');
    const key = await this.derive(password, salt, COST);
    return ['scrypt', COST.N, COST.r, COST.p, salt, key.toString('base64url')].join('$');
  }

  /** With no stored hash it does the same work, so the time taken does not tell which names exist. */
  async verify(password: string, stored: string | undefined): Promise<boolean> {
    if (!stored) return this.hash(password).then(() => false);
    const [, N, r, p, salt = '', key = ''] = stored.split('$');
    const derived = await this.derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
    return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
  }

  /** One at a time: searches need the same thread pool to compress their logs. */
  private async derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
    if (this.waiting >= MAX_WAITING) {
      throw new FleetfindError(503, 'busy', 'Too many people are signing in at once. Try again in a few seconds.');
    }
    const options = { ...cost, maxmem: 256 * cost.N * cost.r };
    const run = (): Promise<Buffer> =>
      new Promise((resolve, reject) => {
        // NFKC makes a password typed in an input method's full-width mode the same password.
        scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
          error ? reject(error) : resolve(key),
        );
      });
    this.waiting++;
    const key = this.lastHash.then(run).finally(() => this.waiting--);
    this.lastHash = key.catch(() => undefined);
    return key;
  }
}
