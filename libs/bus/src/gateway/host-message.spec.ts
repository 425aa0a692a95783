import { FILE_KINDS, hostMessageSchemas, MAX_DATE_MS } from '@fleetfind/contracts';
import fc from 'fast-check';
import { parseHostMessage } from './host-message';
import { EntryDraft, eventsOf, unpackItems } from './log-entry';

const seeded = { seed: 1, numRuns: 1_000 };
const text = fc.string({ unit: 'binary' });
const date = fc.integer({ min: -MAX_DATE_MS, max: MAX_DATE_MS });
const hit = fc.tuple(text, fc.constantFrom(...FILE_KINDS), fc.nat(), date, date, text, text, fc.nat(0o7777));
const parse = (type, json) =>
  parseHostMessage(
    3,
    '3-0',
    ['v', '1', 'type', type, 'json', json].map((field) => Buffer.from(field)),
  );

async function expectLoggedAsSent({ body: hits, json }) {
  const item = { type: 'hits', searchId: 's', host: 'h', hits };
  const [stored] = await unpackItems(await new EntryDraft(1).add({ ...item, json }).pack());
  expect(stored).toEqual(item);
  expect(eventsOf(stored).map(({ modified }) => Date.parse(modified))).toEqual(hits.map((one) => one[3]));
}

it('carries any hits to the log and back', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(hit, { size: 'medium' }), async (hits) => {
      const message = parse('hits', JSON.stringify(hits));
      expect(message.body).toEqual(hits);
      await expectLoggedAsSent(message);
    }),
    { ...seeded, numRuns: 200 },
  );
});

it('refuses a hit with one field replaced, or else can still log and render it', async () => {
  await fc.assert(
    fc.asyncProperty(hit, fc.nat(9), fc.jsonValue(), async (valid, at, value) => {
      const message = parse('hits', JSON.stringify([Object.assign([...valid], { [at]: value })]));
      if (message.type !== 'bad') await expectLoggedAsSent(message);
      else expect(message.reason).toMatch(/malformed hits/);
    }),
    seeded,
  );
});

it('never throws, whatever an entry holds', () => {
  const type = fc.oneof(fc.constantFrom(...Object.keys(hostMessageSchemas), 'constructor', '__proto__'), text);
  fc.assert(
    fc.property(type, fc.oneof(fc.json(), text), (kind, json) => {
      expect(['bad', kind]).toContain(parse(kind, json).type);
    }),
    seeded,
  );
  expect(parseHostMessage(1, '1-0', []).type).toBe('bad');
});
