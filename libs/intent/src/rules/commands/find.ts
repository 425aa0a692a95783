import type { PlanContext, Query } from '@fleetfind/contracts';
import { merge } from '../assemble';
import { Refusal } from '../meaning';
import { isKnownEnding } from '../name-globs';
import { expressionOf, textOf, type Expression } from './find-expression';
import { fieldsOfTest } from './find-tests';
import { isGrep, lineSearchOf, withLines } from './grep';
import { refuseProgram, startsOf } from './shell';

const PRINTS = /^-(?:print0?|printf|ls)$/;
const WRITES = /^-(?:delete|fprint0?|fprintf|fls)$/;

function primariesOf(expression: Expression): Extract<Expression, { kind: 'primary' }>[] {
  if (expression.kind === 'primary') return [expression];
  return expression.kind === 'not' ? primariesOf(expression.operand) : expression.operands.flatMap(primariesOf);
}

const conjuncts = (expression: Expression): Expression[] =>
  expression.kind === 'and' ? expression.operands.flatMap(conjuncts) : [expression];

const beyond = (expression: Expression): Refusal => new Refusal('inexpressible', textOf(expression));

/** Runs `command` on the files that `query` finds, as -exec and xargs do. */
export function onEachFile(query: Query, command: string[]): Query {
  const [program = ''] = command;
  if (/^(?:ls|stat|echo)$/.test(program)) return query;
  if (program === 'sha256sum' && command.length < 3) return { ...query, type: 'file', hash: true };
  if (!isGrep(program) || query.content) throw refuseProgram(command);
  const search = lineSearchOf(command);
  const picksFiles = ['include', 'exclude', 'exclude-dir', 'glob', 'recursive'].some((name) =>
    search.options.has(name),
  );
  if (picksFiles || search.files.some((file) => file !== '{}' && file !== '/dev/null')) throw refuseProgram(command);
  return withLines({ ...query, type: query.type === 'any' ? undefined : query.type }, search);
}

function negated(operand: Expression, context: PlanContext, isFlat: boolean): Query {
  const skipped =
    operand.kind === 'primary' && operand.name === '-path' && /^\*\/([^/]+)\/\*$/.exec(operand.args[0] ?? '');
  if (skipped) return { exclude: skipped.slice(1), caseSensitive: true };
  const { names, caseSensitive, owner, group, perm, empty, modifiedAfter, modifiedBefore, ...rest } = fieldsOf(
    operand,
    context,
    isFlat,
  );
  if (Object.keys(rest).length > 0 || operand.kind === 'and' || (modifiedAfter && modifiedBefore))
    throw beyond({ kind: 'not', operand });
  // `exclude` also keeps a search out of directories of that name, which find would enter.
  if (names && !isFlat && !names.every(isKnownEnding)) throw beyond({ kind: 'not', operand });
  const not = (owner ?? group ?? perm) === undefined ? undefined : { owner, group, perm };
  return {
    exclude: names,
    caseSensitive,
    not,
    empty: empty && false,
    modifiedAfter: modifiedBefore,
    modifiedBefore: modifiedAfter,
  };
}

/** The names in `-name a -o -name b`, the only choice that a Query can hold. */
function anyName(choice: Expression, operands: Expression[], context: PlanContext): Query {
  const query: Query = {};
  const names = operands.flatMap((operand) => {
    const { names: globs, caseSensitive, ...rest } = fieldsOf(operand, context, false);
    if (!globs || Object.keys(rest).length > 0 || primariesOf(operand).some(({ name }) => !name.endsWith('name')))
      throw beyond(choice);
    merge(query, { caseSensitive }, textOf(choice));
    return globs;
  });
  return { ...query, names };
}

/** What a branch that ends in -prune keeps find out of, if it is one. */
function prunedBy(expression: Expression, context: PlanContext): Query | undefined {
  const parts = conjuncts(expression);
  if (!parts.some((part) => textOf(part) === '-prune')) return undefined;
  const [test, ...others] = parts.filter((part) => !['-prune', '-type d'].includes(textOf(part)));
  if (!test || others.length > 0) throw beyond(expression);
  const anywhere = /^-path \*\/([^/]+)$/.exec(textOf(test));
  const { names, caseSensitive } = anywhere
    ? { names: anywhere.slice(1), caseSensitive: true }
    : anyName(expression, [test], context);
  return { exclude: names, caseSensitive };
}

function fieldsOf(expression: Expression, context: PlanContext, isFlat: boolean): Query {
  if (expression.kind === 'not') return negated(expression.operand, context, isFlat);
  if (expression.kind === 'primary') {
    if (PRINTS.test(expression.name)) return {};
    return expression.name === '-empty'
      ? { empty: true }
      : fieldsOfTest(expression.name, expression.args.join(' '), context);
  }
  if (expression.kind === 'or') return anyName(expression, expression.operands, context);
  const query: Query = {};
  for (const operand of expression.operands) merge(query, fieldsOf(operand, context, isFlat), textOf(operand));
  return query;
}

export function planFind(args: string[], context: PlanContext): Query {
  const first = args.findIndex((word) => /^[-(!]/.test(word));
  const expression = expressionOf(first < 0 ? [] : args.slice(first));
  for (const primary of primariesOf(expression)) {
    if (WRITES.test(primary.name)) throw new Refusal('change', primary.name);
    if (
      /^-(?:exec|ok)/.test(primary.name) &&
      refuseProgram(primary.args).fault === 'change' &&
      !isGrep(primary.args[0] ?? '')
    ) {
      throw refuseProgram(primary.args);
    }
  }
  const branches = expression.kind === 'or' ? expression.operands : [];
  const pruned = branches.slice(0, -1).map((branch) => prunedBy(branch, context));
  const prunes = pruned.length > 0 && !pruned.includes(undefined);
  const parts = conjuncts((prunes && branches.at(-1)) || expression);
  const last = parts.at(-1);
  const command = last?.kind === 'primary' && /^-exec(?:dir)?$/.test(last.name) ? last.args : undefined;
  // An action prints what the tests before it let through, whatever follows.
  const early = parts.slice(0, -1).find((part) => part.kind === 'primary' && PRINTS.test(part.name));
  if (early && !command) throw beyond(expression);

  const query: Query = { paths: startsOf(first < 0 ? args : args.slice(0, first)) };
  for (const fields of prunes ? pruned : []) merge(query, fields, '-prune');
  const isFlat = parts.some((part) => textOf(part) === '-maxdepth 1');
  for (const part of command ? parts.slice(0, -1) : parts) merge(query, fieldsOf(part, context, isFlat), textOf(part));
  query.type ??= 'any';
  return command ? onEachFile(query, command) : query;
}
