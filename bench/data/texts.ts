import { mkdirSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { wordOf, type Dice } from './dice';

export const RARE_LINE = 'upstream timed out';
export const RARE_SETTING = 'listen 443';
export const LOGS_BEGIN = Date.UTC(2026, 2, 1);

const LOG_BYTES = 4 * 2 ** 20;

/** Request logs of 4 MB each, in which one line in 50,000 is an error. */
export function writeLogs(root: string, megabytes: number, dice: Dice, gzip: boolean): void {
  let [time, serial] = [LOGS_BEGIN, 0];
  for (let file = 0; file < (megabytes * 2 ** 20) / LOG_BYTES; file++) {
    let text = '';
    while (text.length < LOG_BYTES) {
      time += dice.under(300);
      const result = ++serial % 50_000 ? `info status=${dice.oneOf([200, 200, 204, 304, 404])}` : `error ${RARE_LINE}`;
      text += `${new Date(time).toISOString()} ${result} client=198.51.100.${dice.under(250)} path=/${wordOf(dice)}/${wordOf(dice)}/${dice.under(1e7)} took=${dice.under(800)}ms\n`;
    }
    writeFileSync(`${root}/${wordOf(dice)}.${file}.log${gzip ? '.gz' : ''}`, gzip ? gzipSync(text) : text);
  }
}

/** Configuration files of about 2 kB, twenty to a directory, of which one in 500 holds the rare setting. */
export function writeSmallFiles(root: string, files: number, dice: Dice): void {
  for (let serial = 0; serial < files; serial++) {
    const directory = `${root}/group${Math.floor(serial / 400)}/site${Math.floor(serial / 20)}`;
    mkdirSync(directory, { recursive: true });
    const lines = Array.from(
      { length: 20 + dice.under(120) },
      () => `${wordOf(dice)}_${wordOf(dice)} = ${dice.under(1e6)};`,
    );
    if (serial % 500 === 250) lines[dice.under(lines.length)] = `${RARE_SETTING} ssl;`;
    writeFileSync(`${directory}/${wordOf(dice)}-${serial}.conf`, `${lines.join('\n')}\n`);
  }
}
