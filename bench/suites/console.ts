import { measureConsole } from '../console/measure-console';
import { oneHost, withFleet, type Suite } from '../harness/suite';

const HITS = 300_000;

export const inConsole: Suite = (data) =>
  withFleet(oneHost(data.million), async function* ({ url, token }) {
    const measured = await measureConsole(url, token, { limit: HITS, timeoutSeconds: 600 });
    if (measured.hits !== HITS) throw new Error(`The console showed ${measured.hits} hits.`);
    yield [
      { case: 'Console: 300,000 hits stream in', ours: measured.streamMs, unit: 'ms' },
      { case: 'Console: longest task meanwhile', ours: measured.longestTaskMs, unit: 'ms', atMost: 100 },
      {
        case: 'Console: longest task when sorting and filtering them',
        ours: measured.longestTaskInUseMs,
        unit: 'ms',
        atMost: 100,
      },
      { case: 'Console: heap', ours: measured.peakHeapBytes / 2 ** 20, unit: 'MB', atMost: 500 },
      {
        case: 'Console: heap when sorting and filtering them',
        ours: measured.peakHeapInUseBytes / 2 ** 20,
        unit: 'MB',
        atMost: 500,
      },
      {
        case: 'Console: gzipped JavaScript of the first load',
        ours: measured.firstLoadGzipBytes / 1_000,
        unit: 'kB',
        atMost: 250,
      },
    ];
  });
