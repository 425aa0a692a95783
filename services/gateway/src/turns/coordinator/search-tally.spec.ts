import { SearchTally } from './search-tally';

function keptRows(by) {
  const tally = new SearchTally();
  tally.add({ type: 'tool_call', args: { totals: { by } } });
  for (let batch = 0; batch < 3; batch++) {
    const rows = Array.from({ length: 30 }, (_, n) => ({ path: `/home/${batch}-${n}`, files: 1, bytes: n }));
    tally.add({ type: 'totals', searchId: 's', host: 'h', rows });
  }
  return tally.report().totals[0].rows;
}

it("keeps a host's sum whole however many start paths it has", () => {
  const rows = keptRows('host');
  expect(rows).toHaveLength(20);
  expect([rows.reduce((sum, { files }) => sum + files, 0), rows.reduce((sum, { bytes }) => sum + bytes, 0)]).toEqual([
    90, 1_305,
  ]);
});

it('keeps the largest directories, which overlap and so are not added', () => {
  expect(keptRows('directory').map(({ bytes }) => bytes)).toEqual(
    [29, 28, 27, 26, 25, 24, 23].flatMap((bytes) => [bytes, bytes, bytes]).slice(0, 20),
  );
});
