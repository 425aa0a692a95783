// Usage: npm run bench -- [SUITE]... [--seed N] [--data DIR] [--tree DIR]
import { cpus, tmpdir, totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { DataSets } from './data/data-sets';
import { preparePeers } from './harness/peers';
import type { Suite } from './harness/suite';
import { cellsOf, markdownTable, type Row } from './harness/table';
import { bulk } from './suites/bulk';
import { inConsole } from './suites/console';
import { contents } from './suites/contents';
import { fleet } from './suites/fleet';
import { interfaces } from './suites/interfaces';
import { load, soak } from './suites/load';
import { names } from './suites/names';
import { reactions } from './suites/reactions';
import { scale } from './suites/scale';
import { growth, shapes } from './suites/shapes';

const SUITES: Record<string, Suite> = {
  names,
  contents,
  bulk,
  shapes,
  growth,
  fleet,
  interfaces,
  console: inConsole,
  scale,
  load,
  reactions,
  soak,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: 'string', default: '1' },
    data: { type: 'string', default: join(tmpdir(), 'fleetfind-bench-data') },
    tree: { type: 'string' },
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(', ')}.`);

const data = new DataSets(resolve(values.data), Number(values.seed), values.tree && resolve(values.tree));
const peers = preparePeers(join(data.dir, 'peers'));
const table: Row[] = [];
for (const name of positionals.length ? positionals : Object.keys(SUITES)) {
  try {
    for await (const rows of SUITES[name]!(data)) {
      table.push(...rows);
      for (const row of rows) console.error(cellsOf(row).filter(Boolean).join('  '));
    }
  } catch (error) {
    console.error(`The suite "${name}" failed:`, error);
    process.exitCode = 1;
  }
}
console.log(
  `\n${cpus().length} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB; Node ${process.versions.node}, ${peers}; seed ${values.seed}\n`,
);
console.log(markdownTable(table));
