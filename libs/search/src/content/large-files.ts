import type { HostContent } from '@fleetfind/contracts';
import { HAS_PROC } from '../access/open-without-links';
import { linesWanted, type Inspected } from './inspect-file';
import { Lanes } from './lanes';
import { locateLines } from './matching/locate-lines';
import { holeBytes } from './reading/file-chunks';
import type { TextFile } from './reading/text-file';
import { SMALL_FILE_BYTES } from './small-file';

const MEGABYTE = 1024 * 1024;
/** A smaller group is searched here in less time than starting ripgrep takes. */
const SMALLEST_GROUP_BYTES = 4 * MEGABYTE;
/** The first group is small, so that ripgrep works while the others are opened. */
const FIRST_GROUP_BYTES = 64 * MEGABYTE;
const LATER_GROUP_BYTES = 2_048 * MEGABYTE;
const MOST_FILES_A_GROUP = 256;
const GROUPS_AT_ONCE = 2;
/** A file with more lines to look at is read through. */
const MOST_PLACES = 1_000;

export function suitsRipgrep({ file, traits }: TextFile): boolean {
  const isLarge = file.stats.size > SMALL_FILE_BYTES && holeBytes(file) < SMALL_FILE_BYTES;
  return HAS_PROC && isLarge && traits.isSeekable && !file.isRemote;
}

function placesWanted(content: HostContent): number {
  const { count, regex, without, since, until } = content;
  const mayPassOverMany = count || regex || [without, since, until].some((field) => field !== undefined);
  return mayPassOverMany ? MOST_PLACES : Math.min(MOST_PLACES, linesWanted(content) + 1);
}

/** Has ripgrep find the lines worth reading in groups of files, and passes each file on as soon as they are known. */
export class LargeFiles {
  private readonly groups = new Lanes(GROUPS_AT_ONCE);
  private group: Inspected[] = [];
  private groupBytes = 0;
  private fullGroupBytes = FIRST_GROUP_BYTES;

  constructor(
    private readonly content: HostContent,
    private readonly bytewise: string,
    private readonly signal: AbortSignal,
    private readonly passOn: (inspected: Inspected) => Promise<void>,
  ) {}

  async add(inspected: Inspected): Promise<void> {
    this.group.push(inspected);
    this.groupBytes += inspected.text.file.stats.size;
    if (this.groupBytes >= this.fullGroupBytes || this.group.length >= MOST_FILES_A_GROUP) await this.startGroup();
  }

  async startGroup(): Promise<void> {
    const { group, groupBytes } = this;
    if (group.length === 0) return;
    [this.group, this.groupBytes, this.fullGroupBytes] = [[], 0, LATER_GROUP_BYTES];
    await this.groups.start(() => this.search(group, groupBytes >= SMALLEST_GROUP_BYTES));
  }

  drain(): Promise<void> {
    return this.groups.drain();
  }

  /** Closes the files that are in no started group. */
  close(): void {
    for (const { text } of this.group) text.file.close();
  }

  private async search(group: Inspected[], isWorthRipgrep: boolean): Promise<void> {
    const left = new Set(group);
    const passOn = (inspected: Inspected): Promise<void> => {
      left.delete(inspected);
      return this.passOn(inspected);
    };
    const most = placesWanted(this.content);
    const fds = group.map(({ text }) => text.file.fd);
    try {
      for await (const [index, places] of isWorthRipgrep ? locateLines(fds, this.bytewise, most, this.signal) : []) {
        group[index]!.located = { places, hasMore: places.length >= most };
        await passOn(group[index]!);
      }
      for (const inspected of left) await passOn(inspected);
    } finally {
      for (const { text } of left) text.file.close();
    }
  }
}
