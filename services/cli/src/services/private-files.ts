import { existsSync } from 'node:fs';
import { readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';

export async function readIfPresent(file: string): Promise<string | undefined> {
  try {
    return await readFile(file, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** A crash leaves the old contents or the new, never a part. */
export async function writePrivately(file: string, text: string): Promise<void> {
  await writeFile(`${file}.new`, text, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
}

/** A data directory is made private, which would lock everything else out of a shared one such as /var/lib. */
export async function refuseIfShared(dir: string, ownFile: string): Promise<void> {
  const names = existsSync(dir) ? (await readdir(dir)).filter((name) => name !== 'lost+found') : [];
  if (names.length > 0 && !names.includes(ownFile) && (await stat(dir)).mode & 0o077) {
    throw new Error(`${dir} holds other files, such as ${names[0]}. Give --data-dir a new or empty directory.`);
  }
}
