import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHINESE_MESSAGES } from './chinese-messages';
import { translateMessage } from './translate-message';

it.each([
  [
    'No host has /a.b/$&{1}, /c. Check the spelling and the case.',
    '所有主机上都没有 /a.b/$&{1}, /c。请检查拼写和大小写。',
  ],
  ['No host matches "web-09". Hosts: db-01, web-01', '没有主机匹配“web-09”。现有主机：db-01, web-01'],
  ['db-01: No agent is connected. It has never connected.', 'db-01: 代理未连接。它从未连接过。'],
  [
    'paths.0: must be an absolute path, such as /var/log; minSize is above maxSize',
    'paths.0: 必须是绝对路径，例如 /var/log。minSize 大于 maxSize。',
  ],
  ['Something new. Ask an admin. And more', 'Something new. 请联系管理员。And more'],
])('translates what it knows of "%s", and loses nothing', (english, chinese) => {
  expect(translateMessage(english, 'zh')).toBe(chinese);
  expect(translateMessage(english, 'en')).toBe(english);
});

it('has every value in each translation', () => {
  const valuesIn = (text: string) => text.match(/\{\d\}/g)?.sort();
  for (const [english, chinese] of Object.entries(CHINESE_MESSAGES)) {
    expect([english, valuesIn(chinese)]).toEqual([english, valuesIn(english)]);
  }
});

it('gives each sentence its own translation, and not that of an earlier one that resembles it', () => {
  const filled = (text: string) => text.replace(/\{(\d)\}/g, 'v$1');
  for (const [english, chinese] of Object.entries(CHINESE_MESSAGES)) {
    expect(translateMessage(filled(english), 'zh')).toBe(filled(chinese));
  }
});

it('knows only sentences that the code still says', () => {
  const source = ['libs', 'services']
    .flatMap((group) => readdirSync(group).map((name) => join(group, name, 'src')))
    .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
    .filter((file) => /(?<!\.spec|chinese-messages)\.ts$/.test(file))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  const isSaid = (english: string) => english.split(/\{\d\}/).every((part) => source.includes(part));
  expect(Object.keys(CHINESE_MESSAGES).filter((english) => !isSaid(english))).toEqual([]);
});
