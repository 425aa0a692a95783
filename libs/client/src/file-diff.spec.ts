import { toResultEvent } from '@fleetfind/contracts';
import { Readable } from 'node:stream';
import { FleetfindClient } from './client';
import { DIFF_LIMITS, diffCopies, hunkHeader } from './file-diff';
import type { Transport } from './transport';

async function diff(usual: string, odd: string) {
  const copyOf = (host: string, { length }: { length: number }) =>
    toResultEvent('s', host, ['/f', 'file', length, 0, 0, 'root', 'root', 0o644]);
  const send: Transport['send'] = async ({ url }) => {
    const bytes = Buffer.from(url.includes('host=usual') ? usual : odd);
    return { status: 200, contentType: '', body: Readable.from([bytes.subarray(0, 1), bytes.subarray(1)]) };
  };
  const client = new FleetfindClient({ transport: { send, listen: jest.fn() } });
  const result = await diffCopies(client, copyOf('usual', usual), copyOf('odd', odd));
  return result.kind === 'text' ? result.hunks.flatMap((hunk) => [hunkHeader(hunk), ...hunk.lines]) : result.kind;
}

describe('the diff of two copies', () => {
  it.each([
    ['Windows line ends', 'a\n', 'a\r\n', ['@@ -1,1 +1,1 @@', '-a', '+a\r']],
    ['a missing last line end', 'a\n', 'a', ['@@ -1,1 +1,1 @@', '-a', '+a', '\\ No newline at end of file']],
    ['an emptied file', 'a\n', '', ['@@ -1,1 +0,0 @@', '-a']],
  ])('shows %s', async (_what, usual, odd, expected) => {
    expect(await diff(usual, odd)).toEqual(expected);
  });

  it('says why there is none', async () => {
    expect(await diff('a', 'a\0')).toBe('binary');
    expect(await diff('a', 'a'.repeat(DIFF_LIMITS.bytes + 1))).toBe('too-large');
    expect(await diff('a\n', 'b\n'.repeat(DIFF_LIMITS.changedLines + 1))).toBe('too-different');
    expect(await diff('a', 'a')).toBe('same-text');
  });
});
