import { queryFields, contentSchema, type PlanContext } from '@fleetfind/contracts';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planByRules } from './plan-by-rules';

const page = readFileSync(join(__dirname, '../../../../docs/asking.md'), 'utf8');
const context: PlanContext = {
  now: Date.parse('2026-03-11T08:30:00Z'),
  timeZone: 'UTC',
  hosts: [{ name: 'db-02', labels: { role: 'db', env: 'prod' } }],
  savedSearches: [{ name: 'big logs', query: { minSize: 1 } }],
};

const section = (heading: string): string => page.split(/^## /m).find((text) => text.startsWith(heading)) ?? '';

/** The code spans in the columns headed English, 中文 or Command. */
function examplesIn(heading: string): string[] {
  return (section(heading).match(/(?:^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [head = [], , ...rows] = table
      .trim()
      .split('\n')
      .map((row) => row.split(/(?<!\\)\|/));
    const cells = rows.flatMap((row) =>
      row.filter((_, column) => /^ *(?:English|中文|Command) *$/.test(head[column] ?? '')),
    );
    return cells.flatMap((cell) =>
      [...cell.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code.replaceAll('\\|', '|')),
    );
  });
}

describe('docs/asking.md', () => {
  it.each(['What you can say', 'Investigating', 'Pasted commands'].flatMap(examplesIn))('plans %s', (example) => {
    expect(planByRules(example, context).query).not.toBeNull();
  });

  it.each(examplesIn('Follow-ups'))('refines the last search with %s', (example) => {
    const planned = planByRules(example, { ...context, previous: { owner: 'kept', paths: ['/srv'] } });
    expect(planned).toMatchObject({ query: { owner: 'kept' } });
  });

  it.each(examplesIn('What is declined'))('declines %s', (example) => {
    expect(planByRules(example, context).query).toBeNull();
  });

  it('describes every field of a query', () => {
    const fields = [...Object.keys(queryFields), ...Object.keys(contentSchema.shape)];
    expect(fields.filter((field) => !section('Query reference').includes(`\`${field}\``))).toEqual([]);
  });
});
