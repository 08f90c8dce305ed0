// Ratios, differences, sums and products, of any two columns or formulas.
import { parseExpression } from '../../expressions/parse.ts';
import { centralRange } from '../../metrics/histograms.ts';
import type { Candidate } from './candidate.ts';

/** A candidate with the range of nearly all its values. */
export type Operand = Candidate & { low: number; high: number };

/** Of two that differ more in their spread, the wider would be all of their sum, and the units hardly agree. */
const MAX_SPREAD_RATIO = 5;

export const operandOf = (candidate: Candidate, values: Float32Array): Operand => ({
  ...candidate,
  ...centralRange(values, 0.01),
});

function combined(a: Operand, operator: string, b: Operand, word: string, symbol: string): Candidate {
  const [first, second] = [a, b].map(({ expression, title }) => ({
    expression: parseExpression(expression).kind === 'binary' ? `(${expression})` : expression,
    title: / [/×+−] /.test(title.replaceAll(/\(.*?\)/g, '')) ? `(${title})` : title,
  }));
  return {
    name: `${a.name}_${word}_${b.name}`,
    title: `${first.title} ${symbol} ${second.title}`,
    expression: `${first.expression} ${operator} ${second.expression}`,
    depth: 1 + Math.max(a.depth, b.depth),
    isGeneral: true,
  };
}

export function generalCandidates(a: Operand, b: Operand): Candidate[] {
  const spreads = (a.high - a.low) / (b.high - b.low);
  const areAlike = Math.max(spreads, 1 / spreads) < MAX_SPREAD_RATIO;
  const keepsSign = ({ low, high }: Operand): boolean => low >= 0 || high <= 0;
  const [above, below] = keepsSign(b) ? [a, b] : [b, a];
  return [
    ...(keepsSign(below) ? [combined(above, '/', below, 'over', '/')] : []),
    combined(a, '*', b, 'times', '×'),
    ...(areAlike ? [combined(a, '-', b, 'minus', '−'), combined(a, '+', b, 'plus', '+')] : []),
  ];
}
