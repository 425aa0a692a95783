import { DEFAULTS, type Hit, type HitDetails, type HostContent, type SkipReason } from '@fleetfind/contracts';
import { createHash } from 'node:crypto';
import { extname } from 'node:path';
import type { BytePath, SearchRun } from '../search-run';
import { LineScan } from './line-scan';
import { MatchBatch } from './match-batch';
import type { Matcher } from './matching/matcher';
import { CHUNK_BYTES, rawBytes } from './reading/file-chunks';
import { isPackage } from './reading/formats';
import type { TextFile } from './reading/text-file';
import { reportRefusal } from './report-refusal';
import { scanFile, type Located } from './scan-file';

export interface Inspected {
  path: BytePath;
  text: TextFile;
  located?: Located;
}

export function linesWanted({ absent, maxLines = DEFAULTS.linesPerFile }: HostContent): number {
  return absent ? 0 : maxLines;
}

const PACKAGES_NOTE = 'Packages such as jar files were searched as stored, without being unpacked.';

async function sha256Of(text: TextFile): Promise<string> {
  await text.checkUnpacked();
  const hash = createHash('sha256');
  for await (const bytes of rawBytes(text.file, CHUNK_BYTES)) hash.update(bytes);
  return hash.digest('hex');
}

/** Answers a query's `content` and `hash` for one file after another. */
export class FileInspector {
  private hasNotedPackages = false;

  constructor(
    private readonly run: SearchRun,
    private readonly matcher: Matcher,
  ) {}

  /** Closes the file. */
  async inspect(inspected: Inspected): Promise<void> {
    const { run } = this;
    const { content, hash } = run.query;
    const { path, text } = inspected;
    try {
      const found = content ? await this.search(inspected, content) : { details: {}, unsent: 0 };
      if (!found) return;
      const details: HitDetails = hash ? { ...found.details, sha256: await sha256Of(text) } : found.details;
      const hit = run.toHit(path, text.file.stats, details);
      await run.addHits([hit]);
      if (content && found.unsent) await this.sendFurtherLines(inspected, content, hit);
    } catch (error) {
      reportRefusal(run, path, error);
    } finally {
      text.file.close();
    }
  }

  private async search(
    { path, text, located }: Inspected,
    content: HostContent,
  ): Promise<{ details: HitDetails; unsent: number } | undefined> {
    const { run } = this;
    const maxLines = linesWanted(content);
    const batch = new MatchBatch();
    const scan: LineScan = new LineScan(this.matcher, text, {
      ...content,
      maxLines,
      deliver: (match) => {
        if (!batch.isFull) batch.add(match);
      },
    });
    let isWhole = true;
    try {
      await scanFile(scan, located);
    } catch (error) {
      reportRefusal(run, path, error);
      isWhole = false;
    }
    const gaps = this.gapsOf(scan, path);
    for (const reason of gaps) run.skip(reason, path);
    if (content.absent) {
      const isAbsent = scan.count === 0 && isWhole && gaps.length === 0;
      return isAbsent ? { details: content.count ? { matchCount: 0 } : {}, unsent: 0 } : undefined;
    }
    if (scan.count === 0) return undefined;
    // Sorted hits are held to the end, and so would all their further lines be.
    const given = run.query.sort ? batch.matches.length : Math.min(scan.count, maxLines);
    const details: HitDetails = { matches: batch.matches, moreMatches: scan.count > given };
    if (content.count) details.matchCount = scan.count;
    if (text.traits.isBinary) details.binary = true;
    // A count is whole however few of its lines are shown.
    if (details.moreMatches && (!content.count || content.maxLines)) run.markTruncated();
    return { details, unsent: given - batch.matches.length };
  }

  private gapsOf(scan: LineScan, path: BytePath): SkipReason[] {
    const gaps: SkipReason[] = [];
    if (scan.hasUntimedMatch) gaps.push('no-timestamps');
    if (scan.hasDoubtfulLine) gaps.push('too-large');
    if (scan.hasWithheld) gaps.push('secret');
    if (!scan.text.traits.isArchive) return gaps;
    if (!isPackage(path) || this.isAskedFor(path)) return [...gaps, 'unreadable'];
    // As gaps, they would make every search of an application's directory partial.
    if (!this.hasNotedPackages) this.run.note(PACKAGES_NOTE);
    this.hasNotedPackages = true;
    return gaps;
  }

  /** Whether the query picks files by name, or names this kind of file in a path. */
  private isAskedFor(path: BytePath): boolean {
    const { names, paths = [] } = this.run.query;
    return Boolean(names?.length) || paths.some((asked) => asked.endsWith(extname(path)));
  }

  /** A hit must come first and tell the count, so lines that did not fit in it are read again, not held. */
  private async sendFurtherLines({ text, located }: Inspected, content: HostContent, hit: Hit): Promise<void> {
    const batch = new MatchBatch();
    let sent = hit[8]?.matches?.length ?? 0;
    const scan = new LineScan(this.matcher, text, {
      ...content,
      count: false,
      maxLines: linesWanted(content),
      deliver: async (match) => {
        if (sent-- <= 0) batch.add(match);
        if (batch.isFull) await this.run.send(batch.takeAsLinesOf(hit));
      },
    });
    try {
      await scanFile(scan, located);
    } finally {
      if (batch.matches.length) await this.run.send(batch.takeAsLinesOf(hit));
    }
  }
}
