import { isWithin, rebase, type BytePath } from '../paths/byte-path';
import type { FileSystemView } from './access-policy';
import { statOf } from './secret-links';
import type { SecretNames } from './secret-names';
import { Surveys } from './surveys';

interface Targets {
  /** Files that a link with a secret's name leads to. */
  files: Set<BytePath>;
  /** Directories that a link such as `.aws` leads to. */
  directories: { link: BytePath; target: BytePath }[];
}

/** Walking all roots takes longer than this only where many directories have no watch. */
const QUICK_MS = 100;
/** A slow survey stands for this many times as long as it took. */
const REST_FACTOR = 50;
const LONGEST_REST_MS = 300_000;
const PATIENCE_MS = 5_000;
const NEVER_ABORTED = new AbortController().signal;

function spelled({ files, directories }: Targets): string {
  return [...files, ...directories.map(({ link, target }) => `${link}\0${target}`)].sort().join('\0');
}

/** Knows the files that are secrets by the name of a symbolic link to them, as in `.env -> production.conf`. */
export class SecretSymlinks {
  private readonly surveys = new Surveys(() => this.findTargets(), PATIENCE_MS);
  private surveysDone = 0;
  /** When the targets last became other ones. */
  changedMs = 0;

  constructor(
    private readonly names: SecretNames,
    private readonly view: Pick<FileSystemView, 'isRemote' | 'listLinks' | 'resolve'>,
  ) {}

  /** Call before a task reads any file. */
  async update(): Promise<void> {
    const { surveys } = this;
    const { finished } = surveys;
    // The first one waits for the index, and so says nothing of what the next will take.
    const isSlow = finished && finished.tookMs > QUICK_MS && this.surveysDone > 1;
    const restMs = isSlow ? finished.tookMs + Math.min(REST_FACTOR * finished.tookMs, LONGEST_REST_MS) : -1;
    surveys.request(finished ? Date.now() - restMs : 0);
    await surveys.settled();
  }

  includes(realPath: BytePath): boolean {
    const targets = this.surveys.finished?.findings;
    if (!targets) return false;
    const isSecretThrough = ({ link, target }: Targets['directories'][number]): boolean =>
      isWithin(realPath, target) && this.names.isSecret(rebase(realPath, target, link));
    const isTarget = targets.files.size > 0 && targets.files.has(realPath);
    return (isTarget || targets.directories.some(isSecretThrough)) && !this.names.isAllowed(realPath);
  }

  private async findTargets(): Promise<Targets> {
    const targets: Targets = { files: new Set(), directories: [] };
    for await (const links of this.view.listLinks()) {
      const suspects = links.filter((link) => this.names.isSecret(link) || this.names.mayHoldSecrets(link));
      await Promise.all(suspects.map((link) => this.addTarget(link, targets)));
    }
    this.surveysDone++;
    const known = this.surveys.finished?.findings;
    if (spelled(targets) !== (known ? spelled(known) : '')) this.changedMs = Date.now() + 1;
    return targets;
  }

  private async addTarget(link: BytePath, { files, directories }: Targets): Promise<void> {
    const { realPath: target, error, mountPath } = await this.view.resolve(link, NEVER_ABORTED);
    if (error || mountPath || this.view.isRemote(target)) return;
    const [ofLink, ofTarget] = await Promise.all([statOf(link), statOf(target)]);
    // Otherwise any user could hide any log from the operators.
    if (!ofLink || !ofTarget || (ofLink.uid !== 0 && ofLink.uid !== ofTarget.uid)) return;
    if (ofTarget.isDirectory()) directories.push({ link, target });
    else if (this.names.isSecret(link)) files.add(target);
  }
}
