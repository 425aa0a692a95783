import { closeSync, ftruncateSync, futimesSync, mkdirSync, openSync } from 'node:fs';
import { wordOf, type Dice } from './dice';

/** One name in nine ends in .log. */
const EXTENSIONS = [
  'log',
  'log',
  'cfg',
  'conf',
  'json',
  'yaml',
  'ts',
  'js',
  'go',
  'py',
  'sh',
  'md',
  'jar',
  'so',
  'gz',
  'jpg',
  'tsv',
  'html',
];
const AGE_SECONDS = 1_000 * 86_400;
const MEAN_FILES = 11.6;
const MAX_DEPTH = 8;

/** A sparse file, mostly small and now and then up to 1 GB, of any age up to 1,000 days. One in 50,000 is named nginx. */
function addFile(directory: string, serial: number, dice: Dice): void {
  const stem = serial % 50_000 === 25_000 ? 'nginx' : wordOf(dice);
  const fd = openSync(`${directory}/${stem}_${wordOf(dice)}-${serial.toString(32)}.${dice.oneOf(EXTENSIONS)}`, 'w');
  ftruncateSync(fd, Math.round(1_024 ** (3 * dice.fraction() ** 4)) - 1);
  const time = Date.now() / 1_000 - dice.under(AGE_SECONDS);
  futimesSync(fd, time, time);
  closeSync(fd);
}

/** Each directory goes into a random earlier one, and holds a geometrically distributed number of files. */
export function writeServerTree(root: string, files: number, dice: Dice): void {
  const open = [{ path: root, depth: 0 }];
  for (let serial = 0, directories = 0; serial < files; directories++) {
    const { path: parent, depth } = dice.oneOf(open);
    const path = `${parent}/${wordOf(dice)}.${directories.toString(32)}`;
    mkdirSync(path);
    if (depth + 1 < MAX_DEPTH) open.push({ path, depth: depth + 1 });
    while (serial < files && dice.fraction() > 1 / (MEAN_FILES + 1)) addFile(path, serial++, dice);
  }
}

export function writeFlatDirectory(root: string, files: number, dice: Dice): void {
  for (let serial = 0; serial < files; serial++) addFile(root, serial, dice);
}

/** Chains of 200 nested directories, with five files on each level. */
export function writeDeepTree(root: string, files: number, dice: Dice): void {
  let path = root;
  for (let serial = 0; serial < files; serial++) {
    if (serial % 1_000 === 0) path = `${root}/chain${serial}`;
    if (serial % 5 === 0) mkdirSync((path += `/${dice.under(100)}`), { recursive: true });
    addFile(path, serial, dice);
  }
}
