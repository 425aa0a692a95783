import { Refusal } from '../meaning';

/** One test or action with its arguments, or a combination of them. */
export type Expression =
  | { kind: 'primary'; name: string; args: string[] }
  | { kind: 'not'; operand: Expression }
  | { kind: 'and' | 'or'; operands: Expression[] };

const NO_ARGUMENT =
  /^-(?:empty|prune|print0?|ls|delete|depth|xdev|mount|nouser|nogroup|daystart|readable|writable|executable|true|false|quit|follow|noleaf)$/;
const MAX_WORDS = 200;

export function expressionOf(input: string[]): Expression {
  if (input.length > MAX_WORDS) throw new Refusal('too-long', input.join(' '));
  const words = [...input];
  const take = (...wanted: string[]): boolean => wanted.includes(words[0] ?? '') && Boolean(words.shift());

  function primary(): Expression {
    if (take('!', '-not')) return { kind: 'not', operand: primary() };
    if (take('(')) {
      const inner = either();
      if (!take(')')) throw new Refusal('unknown', '(');
      return inner;
    }
    const name = words.shift() ?? '!';
    if (!name.startsWith('-')) throw new Refusal('unknown', name);
    if (NO_ARGUMENT.test(name)) return { kind: 'primary', name, args: [] };
    if (words.length === 0) throw new Refusal('incomplete', name);
    if (!/^-(?:exec|ok)/.test(name)) return { kind: 'primary', name, args: words.splice(0, 1) };
    const end = words.findIndex((word) => word === ';' || word === '+');
    return { kind: 'primary', name, args: end < 0 ? words.splice(0) : words.splice(0, end + 1).slice(0, -1) };
  }

  function all(): Expression {
    const operands: Expression[] = [];
    while (words.length > 0 && !['-o', '-or', ')'].includes(words[0] ?? '')) {
      if (!take('-a', '-and')) operands.push(primary());
    }
    return operands.length === 1 && operands[0] ? operands[0] : { kind: 'and', operands };
  }

  function either(): Expression {
    const operands = [all()];
    while (take('-o', '-or')) operands.push(all());
    return operands.length === 1 && operands[0] ? operands[0] : { kind: 'or', operands };
  }

  const expression = either();
  if (words.length > 0) throw new Refusal('unknown', words.join(' '));
  return expression;
}

export function textOf(expression: Expression): string {
  if (expression.kind === 'primary') return [expression.name, ...expression.args].join(' ');
  if (expression.kind === 'not') return `! ${textOf(expression.operand)}`;
  return expression.operands.map(textOf).join(expression.kind === 'or' ? ' -o ' : ' ');
}
