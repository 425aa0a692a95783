import { languageOf } from './language';

describe('languageOf', () => {
  it.each([
    ['find big files in /var', 'zh-CN', 'en'],
    ['找 /var 下的大文件', 'en-US', 'zh'],
    ['/srv下的jar', 'en', 'zh'],
    ['grep 一下 /opt 里的 connection refused', 'en', 'zh'],
    ['files containing "库存不足"', 'zh-CN', 'en'],
    ['files named 周报 in /srv', 'zh-CN', 'en'],
    ['pdf files under /srv/合同', 'zh-CN', 'en'],
  ])('takes the language of %s from its text', (message, locale, language) => {
    expect(languageOf(message, locale)).toBe(language);
  });

  it.each(['/var/log/messages', 'find /etc -name "*.conf"', 'grep -r 超时 /var/log', '*.log', ''])(
    'leaves %p to the locale',
    (message) => {
      expect([languageOf(message, 'zh-Hans'), languageOf(message, 'de'), languageOf(message)]).toEqual([
        'zh',
        'en',
        'en',
      ]);
    },
  );
});
