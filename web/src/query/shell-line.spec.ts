import type { Query } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, utimesSync } from 'node:fs';
import { literalGlob } from './derived-queries';
import { shellLine } from './shell-line';

const AWKWARD = [`it's "$(touch ran)" \`touch ran\``, '[a]*?\\', '-n; touch ran', '\u001b[201~\ttouch ran', '日志 !!'];
const root = makeTree({
  'logs/a.log': 'Error one\nerror (two) ignored\n',
  'logs/OLD.LOG': 'fine\n',
  'logs/.git/b.log': 'x'.repeat(2_048),
  'logs/empty': '',
  ...Object.fromEntries(AWKWARD.map((name, at) => [`odd/${name}/${at}.txt`, `${name}\n`])),
});
const logs = `${root}/logs`;
const workDir = makeTree();

beforeAll(() => {
  const weekAgo = new Date(Date.now() - 7 * 86_400_000);
  utimesSync(`${logs}/OLD.LOG`, weekAgo, weekAgo);
  chmodSync(`${logs}/empty`, 0o777);
});
afterAll(removeTrees);

function run(query: Query): string[] {
  // grep fails when it lists no matching line, as with -L.
  const output = execFileSync('bash', ['-c', `${shellLine(query, [logs])} || true`], {
    cwd: workDir,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return output.replaceAll(`${logs}/`, '').split('\n').filter(Boolean).sort();
}

it.each<[Query, string[]]>([
  [{ names: ['*.log'], exclude: ['.git'] }, ['OLD.LOG', 'a.log']],
  [{ names: ['*.LOG', 'e*'], caseSensitive: true }, ['OLD.LOG', 'empty']],
  [{ type: 'directory' }, ['.git']],
  [{ modifiedBefore: '3d' }, ['OLD.LOG']],
  [{ names: ['*.log'], modifiedAfter: '90m', maxDepth: 1 }, ['a.log']],
  [{ modifiedBefore: new Date(Date.now() - 86_400_000).toISOString() }, ['OLD.LOG']],
  [{ minSize: 2_048, maxSize: 2_048 }, ['.git/b.log']],
  [{ perm: { mode: '0111', match: 'any' }, empty: true }, ['empty']],
  [{ not: { perm: { mode: '0777' } }, maxSize: 5 }, ['OLD.LOG']],
  [{ content: { pattern: 'error', without: '(two)' } }, ['a.log:1:Error one']],
  [{ content: { pattern: '^e\\w+ \\(', regex: true } }, ['a.log:2:error (two) ignored']],
  [{ content: { pattern: 'error', absent: true }, names: ['*.log'], maxDepth: 1 }, ['OLD.LOG']],
  [{ sort: 'largest', limit: 1 }, ['2048\t.git/b.log']],
  [{ paths: [`${root}/**/b.log`] }, ['.git/b.log']],
  [{ paths: [`${root}/l[n-p]g?/a.*`] }, ['a.log']],
])('gives a line that a shell runs as %j', (query, expected) => {
  expect(run(query)).toEqual(expected);
});

it.each(AWKWARD.map((text, at) => [text, at] as const))(
  'keeps %j as text in a path, a name and a pattern',
  (text, at) => {
    const file = `${root}/odd/${text}/${at}.txt`;
    const query = { paths: [literalGlob(`${root}/odd/${text}`)], content: { pattern: text } };
    expect(run(query)).toEqual([`${file}:1:${text}`]);
    expect(run({ paths: [root], type: 'directory', names: [literalGlob(text)] })).toEqual([`${root}/odd/${text}`]);
    expect(run({ paths: [`${root}/odd/[${text}]`] })).toEqual([]);
    expect(shellLine(query, [])).not.toMatch(/\p{Cc}/u);
    expect(readdirSync(workDir)).toEqual([]);
  },
);
