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

describe('the directory with the most files', () => {
  const row = (path, files, bytes = 0) => ({ path, files, bytes });

  function fullestOf(...batches) {
    const tally = new SearchTally();
    tally.add({ type: 'tool_call', args: { totals: { by: 'directory' } } });
    for (const [host, ...rows] of batches) tally.add({ type: 'totals', searchId: 's', host, rows });
    return tally.report().fullestDirectory;
  }

  it('is found among all rows, however little space it takes', () => {
    const large = Array.from({ length: 40 }, (_, n) => row(`/var/big${n + 10}`, 2, 1e9));
    expect(
      fullestOf(
        ['a', row('/var', 980, 4e10), ...large],
        ['b', row('/', 899), row('/srv', 899)],
        ['a', row('/var/spool', 900, 1)],
      ),
    ).toEqual({ host: 'a', ...row('/var/spool', 900, 1) });
  });

  it('is never a start path, even one whose name begins like another', () => {
    const rows = [row('/srv', 9), row('/srv-old', 50), row('/srv-old/x', 4), row('/srv/www', 7), row('/srv2', 70)];
    expect(fullestOf(['a', ...rows])).toMatchObject({ path: '/srv/www' });
    expect(fullestOf(['a', row('/srv', 9), row('/srv/empty', 0)])).toBeUndefined();
  });

  it('is the same whichever of two equal hosts answers first', () => {
    const [a, b] = ['a', 'b'].map((host) => [host, row('/', 3), row('/etc', 3)]);
    expect([fullestOf(a, b).host, fullestOf(b, a).host]).toEqual(['a', 'a']);
  });
});
