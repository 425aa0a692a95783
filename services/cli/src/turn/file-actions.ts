import { fileOf, type SearchState } from '@fleetfind/client';
import { FleetfindError, type ResultEvent } from '@fleetfind/contracts';
import { mkdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { EXIT } from '../exit-codes';
import { copyTo, openDestination } from '../files/destination';
import { previewText } from '../files/preview-text';
import { print, tell } from '../terminal/output';
import { HitText } from './hit-text';
import type { Report, ReportContext } from './report';

/** Words may match far more than was meant. */
const FILES_AT_MOST = 20;
const AROUND = { before: 10, after: 10 };
const HEAD = { before: 0, after: 99 };

/** One file that is refused does not hold up the others. */
async function forEachFile(
  { hits, query }: SearchState,
  { look, flags }: ReportContext,
  act: (hit: ResultEvent) => Promise<void>,
): Promise<number | void> {
  if (hits.length > FILES_AT_MOST) {
    const text = new HitText(look, { ...flags, filesOnly: true });
    for (const hit of hits) text.addHit(hit, query);
    await print(text.take());
    tell(
      `${hits.length} files match, and at most ${FILES_AT_MOST} are opened at once. Name the host or the path.`,
      'yellow',
    );
    return EXIT.partial;
  }
  let refused = 0;
  for (const hit of hits.toSorted((a, b) => a.host.localeCompare(b.host))) {
    await act(hit).catch((error: unknown) => {
      if (!(error instanceof FleetfindError)) throw error;
      tell(`fleetfind: ${hit.host}:${hit.file}: ${error.message}`, 'red');
      refused++;
    });
  }
  if (refused) return refused === hits.length ? EXIT.error : EXIT.partial;
}

export const previewHits: Report = (search, context) =>
  forEachFile(search, context, async (hit) => {
    const { client, look } = context;
    const asked = search.action?.kind === 'preview' ? search.action.line : undefined;
    const { line, offset } = asked ? { line: asked, offset: undefined } : (hit.matches?.[0] ?? {});
    const encoding = search.query.content?.encoding;
    const preview = await client.preview({ ...fileOf(hit), line, offset, encoding, ...(line ? AROUND : HEAD) });
    await print(`${look.show(`==> ${hit.host}:${hit.file} <==`, 'bold')}\n${previewText(preview, line, look)}`);
    if (preview.binary) tell('This is a binary file. Download it instead.', 'dim');
    else if (!preview.atEnd) tell('The file goes on: see "fleetfind preview".', 'dim');
  });

/** Names that are not UTF-8 could all read alike, so their bytes are spelled out as %XX. */
function localName({ file, fileBytes }: ResultEvent): string {
  if (!fileBytes) return file;
  const bytes = Buffer.from(fileBytes, 'base64').toString('latin1');
  return bytes.replace(/[%\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Into HOST/PATH, so that no host chooses a name in the working directory itself. */
export const downloadHits: Report = (search, context) =>
  forEachFile(search, context, async (hit) => {
    const { client, flags } = context;
    const toOneFile = flags.output !== undefined && (search.hits.length === 1 || flags.output === '-');
    const file = join(toOneFile ? '' : (flags.output ?? ''), hit.host, posix.resolve('/', localName(hit)));
    if (!toOneFile) await mkdir(dirname(file), { recursive: true });
    const destination = await openDestination(file, toOneFile ? flags : { force: flags.force });
    await copyTo(destination, () => client.download(fileOf(hit)));
  });
