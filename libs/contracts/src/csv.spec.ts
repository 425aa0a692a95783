import { csvHeader, csvRow } from './csv';

describe('the CSV writer', () => {
  it('starts with the UTF-8 byte order mark', () => {
    expect(Buffer.from(csvHeader(['主机'])).toString('hex')).toBe('efbbbf22e4b8bbe69cba220d0a');
  });

  it('keeps quotes, commas and line breaks inside their cell', () => {
    expect(csvRow(['a "b", c\nd', 12, -3, true, undefined, null, ''])).toBe('"a ""b"", c\nd",12,-3,true,,,""\r\n');
  });

  it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t1', '\r1', '\n1', '  =1', '\0=1', '\u3000=1', '＝1', '＠x'])(
    'keeps %j from running as a formula',
    (text) => expect(csvRow([text])).toBe(`"'${text}"\r\n`),
  );

  it('leaves other text as it is', () => {
    expect(csvRow(['/var/log/a=b', ' x', '日志'])).toBe('"/var/log/a=b"," x","日志"\r\n');
  });
});
