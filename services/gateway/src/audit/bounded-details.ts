import { shorten } from '@fleetfind/contracts';

const MAX_LENGTH = 8_192;
const STEPS = [
  { items: 50, characters: 4_096 },
  { items: 20, characters: 1_000 },
  { items: 10, characters: 250 },
  { items: 3, characters: 100 },
];

/** JSON of bounded size. Long lists and texts are shortened, visibly, so that no field can crowd out another. */
export function boundedDetails(details: Record<string, unknown>): string {
  let json = JSON.stringify(details);
  for (const { items, characters } of STEPS) {
    if (json.length <= MAX_LENGTH) break;
    json = JSON.stringify({ ...details, shortened: true }, (_key, value: unknown) => {
      if (typeof value === 'string') return shorten(value, characters);
      if (!Array.isArray(value) || value.length <= items) return value;
      return [...(value as unknown[]).slice(0, items), `… ${value.length - items} more`];
    });
  }
  return json;
}
