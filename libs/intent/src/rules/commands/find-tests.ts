import type { Perm, PlanContext, Query } from '@fleetfind/contracts';
import { periodOfText } from '../calendar';
import { Refusal } from '../meaning';
import { octal, symbolicGrant } from '../permission-bits';
import { wholeNumber } from './options';

type Test = (value: string, context: PlanContext) => Query | undefined;

const SIZE_UNITS: Record<string, number> = { c: 1, w: 2, b: 512, '': 512, k: 1024, M: 1024 ** 2, G: 1024 ** 3 };
const TYPES: Record<string, Query['type']> = { f: 'file', d: 'directory', l: 'symlink' };

/** find drops the fraction of an age in days, but rounds one in minutes up. */
function ageOf(value: string, unit: 'd' | 'm'): Query | undefined {
  const [, sign, digits] = /^([+-]?)(\d{1,6})$/.exec(value) ?? [];
  if (!digits) return undefined;
  const upper = Number(digits) + (unit === 'd' ? 1 : 0);
  if (sign === '-') return { modifiedAfter: `${Number(digits)}${unit}` };
  if (sign === '+') return { modifiedBefore: `${upper}${unit}` };
  return { modifiedAfter: `${upper}${unit}`, modifiedBefore: upper > 1 ? `${upper - 1}${unit}` : undefined };
}

function statusAgeOf(value: string, unit: 'd' | 'm'): Query | undefined {
  const age = ageOf(value, unit);
  return age && !age.modifiedBefore ? { changedAfter: age.modifiedAfter } : undefined;
}

/** find rounds a size up to its unit first, so `-size -1M` matches only empty files. */
function sizeOf(value: string): Query | undefined {
  const [, sign, digits, letter = ''] = /^([+-]?)(\d{1,12})([cwbkMG]?)$/.exec(value) ?? [];
  const [count, unit = 1] = [Number(digits), SIZE_UNITS[letter]];
  if (!digits) return undefined;
  if (sign === '+') return { minSize: count * unit + 1 };
  if (sign === '-') return { maxSize: (count - 1) * unit };
  return { minSize: Math.max(0, (count - 1) * unit + 1), maxSize: count * unit };
}

function permOf(value: string): Perm | undefined {
  const match = value.startsWith('-') ? 'all' : value.startsWith('/') ? 'any' : 'exact';
  const mode = match === 'exact' ? value : value.slice(1);
  if (/^0?[0-7]{1,4}$/.test(mode)) return { mode: octal(Number.parseInt(mode, 8)), match };
  const grants = mode.split(',').map(symbolicGrant);
  if (grants.includes(undefined)) return undefined;
  return { mode: octal(grants.reduce((bits, grant) => bits | (grant?.bits ?? 0), 0)), match };
}

const account = (value: string): string | number => (/^\d+$/.test(value) ? Number(value) : value);

const TESTS = new Map<string, Test>([
  ['-name', (value) => ({ names: [value], caseSensitive: true })],
  ['-iname', (value) => ({ names: [value], caseSensitive: false })],
  ['-type', (value) => (Object.hasOwn(TYPES, value) ? { type: TYPES[value] } : undefined)],
  ['-mtime', (value) => ageOf(value, 'd')],
  ['-mmin', (value) => ageOf(value, 'm')],
  ['-ctime', (value) => statusAgeOf(value, 'd')],
  ['-cmin', (value) => statusAgeOf(value, 'm')],
  ['-size', sizeOf],
  ['-user', (value) => ({ owner: account(value) })],
  ['-uid', (value) => ({ owner: wholeNumber(value) })],
  ['-group', (value) => ({ group: account(value) })],
  ['-gid', (value) => ({ group: wholeNumber(value) })],
  ['-perm', (value) => permOf(value) && { perm: permOf(value) }],
  ['-maxdepth', (value) => ({ maxDepth: wholeNumber(value) })],
  // A search never lists its starting directory anyway.
  ['-mindepth', (value) => (wholeNumber(value) <= 1 ? {} : undefined)],
  [
    '-newermt',
    (value, context) => {
      const start = /^\d{4}-/.test(value) ? periodOfText(value, context)?.start : undefined;
      return start ? { modifiedAfter: start } : undefined;
    },
  ],
]);

/** The fields for one of find's tests that take a value. */
export function fieldsOfTest(name: string, value: string, context: PlanContext): Query {
  const fields = TESTS.get(name)?.(value, context);
  if (!fields) throw new Refusal('inexpressible', `${name} ${value}`);
  return fields;
}
