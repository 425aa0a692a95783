/** Reproducible random numbers: Marsaglia's xorshift32. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) || 1;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (this.state >>> 0) / 2 ** 32;
  }

  under(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.under(items.length)]!;
  }
}

const WORDS = [
  'access',
  'billing',
  'cart',
  'daemon',
  'export',
  'feed',
  'gate',
  'history',
  'image',
  'journal',
  'kernel',
  'ledger',
  'metric',
  'node',
  'office',
  'proxy',
  'quota',
  'release',
  'stock',
  'trace',
  'upload',
  'vendor',
  '备份',
  '库存',
  '用户',
];

export const wordOf = (dice: Dice): string => dice.oneOf(WORDS);
