import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { Refusal } from '../../access/refusal';
import { withoutLeadingNuls } from './line-blocks';
import { NativeGunzip, type Inflated } from './native-gunzip';

/** Gives all members, and all that lies before any damage. Each chunk is good only until the next is asked for. */
export async function* inflate(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const gunzip = NativeGunzip.open();
  if (!gunzip) return yield* inflatePortably(packed);
  const chunks = inflateNatively(gunzip, packed);
  try {
    // zlib fills one buffer while the other is read.
    for (let next = chunks.next(), result; !(result = await next).done; yield result.value) {
      (next = chunks.next()).catch(() => {});
    }
  } finally {
    await chunks.return(undefined).finally(() => gunzip.close());
  }
}

async function* inflateNatively(gunzip: NativeGunzip, packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let state: Inflated['state'] = 'wants-input';
  for await (let input of packed) {
    for (;;) {
      // Members may be padded with NULs.
      if (state === 'member-ended') input = withoutLeadingNuls(input);
      if (input.length === 0 && state !== 'has-more') break;
      const inflated: Inflated = await gunzip.inflate(input);
      [input, state] = [input.subarray(inflated.taken), inflated.state];
      yield inflated.bytes;
      if (state === 'damaged') throw new Refusal('corrupt');
    }
  }
  if (state !== 'member-ended') throw new Refusal('corrupt');
}

/** Node's stream loses the last few kilobytes before damage. */
async function* inflatePortably(packed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(packed, createGunzip(), () => {});
  } catch (error) {
    throw String((error as NodeJS.ErrnoException).code).startsWith('Z_') ? new Refusal('corrupt') : error;
  }
}
