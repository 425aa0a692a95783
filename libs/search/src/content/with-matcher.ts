import { setMaxListeners } from 'node:events';
import type { SearchRun } from '../search-run';
import { Matcher } from './matching/matcher';
import { checkEncoding } from './reading/encodings';

/** Readies a search to read files, and runs `work`. A bad regex or encoding is refused before any file is opened. */
export async function withMatcher(run: SearchRun, work: (matcher: Matcher) => Promise<void>): Promise<void> {
  const { content, caseSensitive = false } = run.query;
  checkEncoding(content?.encoding);
  setMaxListeners(0, run.signal);
  const [matcher] = await Promise.all([
    Matcher.compile(content, caseSensitive, run.signal),
    run.policy.secretSymlinks.update(),
  ]);
  try {
    await work(matcher);
  } finally {
    matcher.close();
  }
}
