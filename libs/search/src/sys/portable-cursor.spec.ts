import { makeTree, removeTrees } from '@fleetfind/testkit';
import { addDirectory } from '../testing/content-search';
import { PortableCursor } from './portable-cursor';

// What Node does on a file system that gives no entry types, when one entry vanishes before it is looked up.
jest.mock('node:fs', () => {
  const real = jest.requireActual<typeof import('node:fs')>('node:fs');
  const readdirSync = (path: string, options: { withFileTypes?: boolean }): unknown => {
    if (Buffer.isBuffer(path) && options.withFileTypes) real.lstatSync(`${String(path)}/vanished`);
    return real.readdirSync(path, options as never);
  };
  return { ...real, readdirSync };
});

afterAll(removeTrees);

test('an entry that vanishes while types are looked up does not cost the listing', () => {
  const cursor = new PortableCursor();
  const names: string[] = [];
  expect(cursor.enter(addDirectory(makeTree(), { a: '', b: '' }), 'list')).toBeUndefined();
  const error = cursor.list(
    (_, bytes) => names.push(Buffer.from(bytes).toString()),
    () => true,
  );
  expect([error, names.sort()]).toEqual([undefined, ['a\0', 'b\0']]);
});
