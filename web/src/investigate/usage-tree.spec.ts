import { ownShare, trailOf, usageTree } from './usage-tree';

const rows = [
  { path: '/var/log/a/deep', files: 1, bytes: 10 },
  { path: '/var/log', files: 5, bytes: 100 },
  { path: '/var/log/b', files: 3, bytes: 60 },
];

describe('the usage tree', () => {
  it('counts a directory once, and keeps a name that only starts alike apart', () => {
    const root = usageTree(new Map([['a', [...rows, { path: '/var/logs', files: 1, bytes: 7 }]]]), true);
    expect([root.files, root.bytes]).toEqual([6, 107]);
    expect(root.children[0]?.children.map(({ name }) => name)).toEqual(['/var/log', '/var/logs']);
  });

  it('opens at the only start directory, and knows what lies directly in it', () => {
    const root = usageTree(new Map([['a', rows]]), true);
    const trail = trailOf(root, undefined);
    expect(trail.map(({ name }) => name)).toEqual(['', 'a', '/var/log']);
    expect(trail[2]?.children.map(({ name }) => name)).toEqual(['a/deep', 'b']);
    expect(trail.map(ownShare).at(-1)).toEqual({ files: 1, bytes: 30 });
    expect(trailOf(root, ['a', '/gone'])).toHaveLength(2);
  });
});
