// ROOT has no `masked` and no `present`, so for it they are spelt out as comparisons with the sentinels.
import { parseExpression } from './parse.ts';
import { type Expression, type ExpressionOf, isIndexed, numberIn, partsOf } from './syntax.ts';

export interface Gaps {
  sentinelsOf(name: string): number[];
  /** Whether it is a formula that is NaN where it was masked. */
  isMasked(name: string): boolean;
}

/** A value, which is right wherever all the conditions in `known` hold, and is missing elsewhere. */
interface Guarded {
  value: string;
  known: string[];
}

const all = (conditions: string[]): string => `(${[...new Set(conditions)].join(' && ') || 1})`;

const isMask = (part: Expression): boolean =>
  part.kind === 'call' && (part.name === 'masked' || part.name === 'present');

export const hasMasks = (text: string): boolean => partsOf(parseExpression(text)).some(isMask);

class Rewriter {
  constructor(
    private readonly text: string,
    private readonly gaps: Gaps,
  ) {}

  rewrite(part: Expression, masked: boolean): Guarded {
    if (part.kind === 'column' || part.kind === 'element' || part.kind === 'cell')
      return this.column(part, masked);
    if (part.kind === 'call' && part.size) return { value: this.text.slice(part.start, part.end), known: [] };
    const inner = (masked || isMask(part)) && !this.asksForSentinel(part);
    const operands = part.operands.map((operand) => this.rewrite(operand, inner));
    const values = operands.map(({ value }) => value);
    const known = operands.flatMap((operand) => operand.known);
    switch (part.kind) {
      case 'literal':
      case 'constant':
        return { value: this.text.slice(part.start, part.end), known };
      case 'unary':
        return { value: `(${part.operator}${values[0]})`, known };
      case 'binary':
        return { value: `(${values.join(` ${part.operator} `)})`, known };
      case 'logic': {
        // One side that is known may decide it.
        const sign = part.operator === '&&' ? '!' : '';
        const decided = operands.map((operand) => all([...operand.known, sign + operand.value]));
        return {
          value: `(${values.join(` ${part.operator} `)})`,
          known: known.length > 0 ? [`(${[all(known), ...decided].join(' || ')})`] : [],
        };
      }
      case 'choice': {
        const [test, ifTrue, ifFalse] = operands;
        const chosen = `((${test.value} && ${all(ifTrue.known)}) || (!${test.value} && ${all(ifFalse.known)}))`;
        return {
          value: `(${values[0]} ? ${values[1]} : ${values[2]})`,
          known: known.length > test.known.length ? [...test.known, chosen] : known,
        };
      }
      case 'call':
        return this.call(part, operands);
    }
  }

  private asksForSentinel(part: Expression): boolean {
    if (part.kind !== 'binary' || (part.operator !== '==' && part.operator !== '!=')) return false;
    return part.operands.some((side, at) => {
      const column = isIndexed(side) ? side.operands[0] : side;
      const value = numberIn(part.operands[1 - at]);
      return column.kind === 'column' && value !== null && this.gaps.sentinelsOf(column.name).includes(value);
    });
  }

  private column(part: Expression, masked: boolean): Guarded {
    const [column, ...positions] = (isIndexed(part) ? part.operands : [part]) as ExpressionOf<'column'>[];
    const indices = positions.map((position) => this.rewrite(position, masked));
    const given = indices.map((index) => `[${index.value}]`);
    const brackets = part.kind === 'cell' ? part.free.map((free) => (free ? '[]' : given.shift())) : given;
    const method = column.method ? this.text.slice(column.method.start, column.method.end) : '';
    const value = this.text.slice(column.start, column.end) + brackets.join('') + method;
    const sentinels = masked ? this.gaps.sentinelsOf(column.name) : [];
    return {
      value,
      known: [
        ...indices.flatMap((index) => index.known),
        ...sentinels.map((sentinel) => `${value} != ${sentinel}`),
        ...(this.gaps.isMasked(column.name) ? [`!TMath::IsNaN(${value})`] : []),
      ],
    };
  }

  private call(part: ExpressionOf<'call'>, operands: Guarded[]): Guarded {
    const [first, second] = operands;
    const values = operands.map(({ value }) => value);
    const known = operands.flatMap((operand) => operand.known);
    const always = (value: string): Guarded => ({ value, known: [] });
    const [spelling] = this.text.slice(part.start, part.end).split('(');
    const plain =
      operands.length > 0 ? `${spelling}(${values.join(', ')})` : this.text.slice(part.start, part.end);
    if (part.name === 'masked') return first;
    if (part.name === 'present') {
      // An index past the end of its list would drop the entry.
      const each = operands.map((it, at) => {
        const test = all([...it.known, `!TMath::IsNaN(${it.value})`]);
        return partsOf(part.operands[at]).some(isIndexed) ? `Alt$(${test}, 0)` : test;
      });
      return always(all(each));
    }
    if (known.length === 0) return always(plain);
    switch (part.name) {
      case 'isnan':
        return always(`(!${all(known)} || TMath::IsNaN(${first.value}))`);
      case 'isfinite':
        return always(all([...known, `TMath::Finite(${first.value})`]));
      case 'Alt$':
        return {
          value: `(Alt$(${all(first.known)}, 0) ? Alt$(${values.join(', ')}) : ${second.value})`,
          known: second.known.length > 0 ? [`(Alt$(${all(first.known)}, 0) || ${all(second.known)})`] : [],
        };
      case 'Length$':
        return always(plain);
      case 'Sum$':
        return always(`Sum$(${all(known)} ? ${first.value} : 0)`);
      case 'Max$':
      case 'Min$':
      case 'MaxIf$':
      case 'MinIf$':
        return always(`${part.name.slice(0, 3)}If$(${first.value}, ${all([...known, ...values.slice(1)])})`);
      default:
        return { value: plain, known };
    }
  }
}

/** The same in TTree::Draw's own terms. Where it would be missing, a cut fails and a formula is NaN. */
export function unmasked(text: string, use: 'cut' | 'formula', gaps: Gaps): string {
  const whole = parseExpression(text);
  const readsMask = (part: Expression): boolean => part.kind === 'column' && gaps.isMasked(part.name);
  if (!partsOf(whole).some((part) => isMask(part) || readsMask(part))) return text;
  const { value, known } = new Rewriter(text, gaps).rewrite(whole, false);
  if (known.length === 0) return value;
  return use === 'cut' ? all([...known, value]) : `(${all(known)} ? ${value} : TMath::QuietNaN())`;
}
