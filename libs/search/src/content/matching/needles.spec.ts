import fc from 'fast-check';
import { toGb18030 } from '../reading/encodings';
import { Needles } from './needles';

it('finds by samples every line that its regular expression finds', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'B', '错', ' '), minLength: 12, maxLength: 20 });
  const line = fc.tuple(fc.nat(30), fc.nat(2), fc.constantFrom(0, 0, 1), fc.boolean(), fc.nat(3));
  fc.assert(
    fc.property(fc.array(word, { minLength: 1, maxLength: 3 }), fc.array(line), (literals, plans) => {
      const lines = plans.map(([before, which, cut, isGbk, after]) => {
        const literal = (literals[which] ?? '').slice(cut).toUpperCase();
        const text = `${'a'.repeat(before)}${literal}${'b'.repeat(after)}\n`;
        return (isGbk ? toGb18030(text) : Buffer.from(text)).toString('latin1');
      });
      const needles = new Needles(literals, false);
      const text = lines.join('');
      const bytes = Buffer.from(text, 'latin1');
      const found: string[] = [];
      for (let at, end = 0; (at = needles.findInBytes(bytes, text, end)) >= 0;) {
        end = text.indexOf('\n', at) + 1;
        found.push(text.slice(text.lastIndexOf('\n', at) + 1, end));
      }
      expect(found).toEqual(lines.filter((each) => new RegExp(needles.source).test(each)));
    }),
    { numRuns: 2_000, seed: 1 },
  );
});
