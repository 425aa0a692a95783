import { chmod, mkdir, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { messageOf } from '@fleetfind/contracts';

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

/** Makes `dir` private, unless it is a shared one such as /var/lib, out of which that would lock everything else. */
export async function claimDataDirectory(dir: string, ownFile: string): Promise<void> {
  try {
    await mkdir(dir, { recursive: true, mode: 0o700 });
    const names = (await readdir(dir)).filter((name) => name !== 'lost+found');
    if (names.length > 0 && !names.includes(ownFile) && (await stat(dir)).mode & 0o077) {
      throw new Error(`it holds other files, such as ${names[0]}`);
    }
    await chmod(dir, 0o700);
  } catch (error) {
    const remedy = 'Give --data-dir a new or empty directory that this user may own.';
    throw new Error(`Cannot keep data in ${dir}: ${messageOf(error)}. ${remedy}`, { cause: error });
  }
}
