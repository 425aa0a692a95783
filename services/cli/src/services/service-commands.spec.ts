import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { addServiceCommands } from './service-commands';

const documented = new Set(readFileSync('docs/configuration.md', 'utf8').match(/[\w-]+/g));

it('docs/configuration.md names every flag of the services', () => {
  const program = new Command();
  addServiceCommands(program);
  const flags = program.commands.flatMap(({ options }) => options.map(({ long }) => long!));
  expect(flags).toContain('--listen');
  expect(flags.filter((flag) => !documented.has(flag))).toEqual([]);
});

it('docs/configuration.md names every variable that the code reads', () => {
  const variables = ['libs', 'services']
    .flatMap((dir) => readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => `${dir}/${name}`))
    .filter((path) => /^\w+\/[\w-]+\/src\/.*(?<!\.spec)\.ts$/.test(path))
    .flatMap((path) => readFileSync(path, 'utf8').match(/\bFLEETFIND_[A-Z_]*[A-Z]\b/g) ?? []);
  expect(variables).toContain('FLEETFIND_REDIS_URL');
  expect([...new Set(variables)].filter((name) => !documented.has(name))).toEqual([]);
});
