import type { Match, ResultEvent } from '@fleetfind/contracts';
import { arrange, type Order } from './arrange';
import { ResultTree, type Grouping } from './result-tree';
import { finish, hit } from './test-hits';

function treeOf(hits: ResultEvent[], grouping: Grouping, order: Order): ResultTree {
  const tree = new ResultTree(grouping);
  finish(arrange(tree, hits, { text: '' }, order));
  return tree;
}

const labels = (tree: ResultTree) =>
  finish(tree.listRows()).map((row) =>
    row.kind === 'file' ? row.hit.file : row.kind === 'line' ? row.text : row.label,
  );

it('orders hosts and names as people count, and a directory before those below it', () => {
  const hits = [hit('web-10', '/a/x'), hit('web-9', '/a/b/y'), hit('web-9', '/a/log.10'), hit('web-9', '/a/log.2')];
  expect(labels(treeOf(hits, 'host', 'name')).join(' ')).toBe('web-9 /a /a/log.2 /a/log.10 /a/b /a/b/y web-10 /a /a/x');
});

it('sorts more hits than fit in one step', () => {
  const sizes = Array.from({ length: 10_000 }, (_, at) => (at * 7_919) % 3_001);
  const hits = sizes.map((size, at) => hit('a', `/${at}`, { size }));
  const rows = finish(treeOf(hits, 'none', 'largest').listRows());
  expect(rows.map((row) => row.hit.size)).toEqual(sizes.toSorted((a, b) => b - a));
});

it('turns a line of context into a match when that arrives later', () => {
  const matches: Match[] = [{ line: 2, text: 'B', ranges: [], before: ['a'], after: ['c', 'd'] }];
  const tree = treeOf([hit('a', '/f', { matches })], 'none', 'found');
  expect(labels(tree)).toEqual(['/f', 'a', 'B', 'c', 'd']);
  matches.push({ line: 3, text: 'C', ranges: [], before: ['a', 'b'], after: ['d', 'e'] });
  expect(labels(tree)).toEqual(['/f', 'a', 'B', 'C', 'd', 'e']);
});
