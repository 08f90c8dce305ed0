import { functionSpellings } from '../../src-main/contract/expressions.ts';
import { columnsOf, renameColumns } from '../../src-main/expressions/names.ts';
import { tableOf } from '../unit/expressions/table.ts';
import { fuzz } from './fuzz.ts';
import { spoilText } from './mutations.ts';

const table = await tableOf([
  ['x', 'float32', [1.5, -3e38, null, 0]],
  ['y', 'float64', [1e308, 'inf', -2, 0]],
  ['n', 'int32', [2, -(2 ** 31), null, 0]],
  ['id', 'int64', [2n ** 63n - 1n, -(2n ** 63n), 1, 0]],
  ['bits', 'uint64', [2n ** 64n - 1n, 0, null, 7]],
  ['ok', 'bool', [true, false, null, true]],
  ['kind', 'text', ['a', '', null, "it's"]],
  ['pt', 'float32[]', [[3, null, 1], [], [2], [0, 0]]],
  ['hits', 'int64[]', [[2n ** 63n - 1n, 1], [-5], [], [0]]],
  ['cells', 'float32[]', [[1, null, 3], [], [2], [4, 5]]],
  // The last two disagree with the elements, as those of a file may.
  ['cells.sizes', 'int32[]', [[2, 0, 1], [], [5, null], [-1, 2]]],
  ['a b', 'text[]', [['a'], [], [null], ['b', 'c']]],
]);

const seeds = [
  'cells[1][n] + Sum$(cells[][0] * pt) - @cells.size() * cells[0].size() + pt.at(0)',
  'x > 20 && abs(y) < 2.5 || !ok',
  'sqrt(x^2 + y**2) / (n % 3) - TMath::ATan2(y, x)',
  '(bits >> 3 & 0xff) | ~id << n',
  'Sum$(pt * (pt > 1)) + MaxIf$(pt, hits != 0) - Length$(hits)',
  'Alt$(pt[n + 1], -999) + hits[Iteration$] * Entry$',
  'kind == "a\\"" ? id * n : `a b`[0] != \'b\' ? 1e-3f : min(id, bits)',
];
const leaves = [
  'x',
  'y',
  'n',
  'id',
  'bits',
  'ok',
  'kind',
  'pt',
  'hits',
  'cells',
  'cells[][1]',
  'pt.size()',
  '`a b`',
  '0',
  '-1',
  '64',
  '1e308',
  '1e999',
  '0.5',
  '18446744073709551615',
  '"a"',
  'pi',
  'true',
];
const operators = ['+', '-', '*', '/', '%', '^', '<', '==', '!=', '&&', '||', '&', '|', '<<', '>>'];
const functions = [...functionSpellings.keys()];
const PHRASES = [
  ...leaves,
  ...operators,
  ...operators.map((each) => `${each}x`),
  ...'()[]?:,!~@.',
  'abs(',
  'Sum$(',
  'pt[',
  ...functions,
];

/** Mutation alone seldom gets past the parser with anything new. */
function grow(dice, depth) {
  const part = () => (depth === 0 || dice.oneIn(4) ? dice.pick(leaves) : grow(dice, depth - 1));
  return dice.pick([
    () => `(${part()} ${dice.pick(operators)} ${part()})`,
    () => `(${part()} ${dice.pick(operators)} ${part()})`,
    () =>
      `${dice.pick(functions)}(${Array.from({ length: dice.pick([1, 1, 1, 2, 2, 3]) }, part).join(', ')})`,
    () => `${dice.pick('-!~')}${part()}`,
    () => `(${part()} ? ${part()} : ${part()})`,
    () => `${dice.pick(['pt', 'hits', 'cells', 'cells[]', 'cells[1]'])}[${part()}]`,
  ])();
}

/** One form within itself, up to the limit of nesting. SQL that repeated an operand would double at each level. */
function nest(dice) {
  const form = grow(dice, 0).replace(/(?<=[([ ])[a-z]+\b(?![(:$])/, '@');
  return Array.from({ length: dice.pick([5, 19, 39]) }).reduce(
    (inner) => form.replace('@', () => inner),
    dice.pick(leaves),
  );
}

async function evaluate(text) {
  renameColumns(text, new Map(columnsOf(text).map((name) => [name, `${name}'`])));
  await table.values(text);
  await table.values(text, '1');
  await table.passes(text);
}

fuzz('mistyped expressions', 300, (dice) => spoilText(dice.pick(seeds), dice, PHRASES), evaluate);
fuzz(
  'random expressions',
  150,
  (dice) => (dice.oneIn(10) ? nest(dice) : grow(dice, dice.below(4))),
  evaluate,
);
