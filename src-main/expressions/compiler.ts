import { ExpressionError, quoteName, signatureOf, type Span } from '../contract/expressions.ts';
import type { ValueType } from '../contract/sources.ts';
import { plainFunctions, type Reduction } from './functions.ts';
import { LENGTH_BITS, Loop } from './loop.ts';
import { nearestName } from './nearest.ts';
import { applyBinary, applyChoice, applyLogic, applyUnary } from './operators.ts';
import { type Expression, type ExpressionOf, numberIn } from './syntax.ts';
import {
  asInteger,
  asTruth,
  integer,
  literal,
  withoutNaN,
  type Term,
  termOf,
  unified,
  where,
} from './terms.ts';

/** A column, or a compiled expression. Its missing values are NULL, never NaN. */
export interface Operand {
  sql: string;
  type: ValueType;
  list: boolean;
}

/** What names mean, in a query that has a column `entry`. Its SQL must use no name that starts with an underscore, as those are the lambdas'. */
export interface Scope {
  column(name: string): Operand | undefined;
  /** The same names, with their sentinels missing. */
  masked?(): Scope;
  /** In a masked scope, the column with its sentinels left in, if the value is one of them. */
  withSentinel?(name: string, value: number): Operand | undefined;
  /** For suggesting the nearest name. */
  names(): Iterable<string>;
  /** From 0, where each row is one object. Lists are then read at this position, unless indexed or reduced. */
  objectIndex: string | null;
}

/** Where a part of an expression stands: in which loop, if any, and whether inside `Alt$`. */
export interface Place {
  loop: Loop | null;
  padded: boolean;
}

/** Turns a syntax tree into terms, checking names, types and the number of arguments. */
export class Compiler {
  constructor(
    private readonly text: string,
    private readonly scope: Scope,
  ) {}

  fail(span: Span, reason: string): never {
    throw new ExpressionError(this.text, span, reason);
  }

  /** Whether it names a list that is neither indexed nor reduced. */
  loops(part: Expression): boolean {
    if (part.kind === 'column') return this.column(part).list;
    if (part.kind === 'element') return this.loops(part.operands[1]);
    if (part.kind === 'call' && part.name.endsWith('$') && part.name !== 'Alt$') return false;
    return part.operands.some((operand) => this.loops(operand));
  }

  column(part: ExpressionOf<'column'>): Operand {
    const column = this.scope.column(part.name);
    if (column) return column;
    const nearest = nearestName(part.name, this.scope.names());
    const advice = nearest === undefined ? '' : ` Did you mean ${quoteName(nearest)}?`;
    this.fail(part, `There is no column ${quoteName(part.name)}.${advice}`);
  }

  number(part: Expression, place: Place): Term {
    const term = this.term(part, place);
    if (term.kind === 'text')
      this.fail(part, 'This is text, where a number is needed. Compare it with == or !=.');
    return term;
  }

  term(part: Expression, place: Place): Term {
    const numbers = (): Term[] => part.operands.map((operand) => this.number(operand, place));
    switch (part.kind) {
      case 'literal':
        return literal(part.value);
      case 'constant':
        return this.constant(part);
      case 'column': {
        const { sql, type, list } = this.column(part);
        if (!list) return termOf(sql, type);
        return termOf(
          place.loop?.elementOf(sql, place.padded) ?? `(${sql})[${this.position(place)} + 1]`,
          type,
        );
      }
      case 'element':
        return this.element(part, place);
      case 'unary':
        return applyUnary(part.operator, numbers()[0]);
      case 'binary': {
        const equality = part.operator === '==' || part.operator === '!=';
        const [left, right] = equality
          ? this.forEquality(part.operands).alike(part.operands, place)
          : numbers();
        return applyBinary(part.operator, left, right);
      }
      case 'logic':
        return applyLogic(part.operator, numbers());
      case 'choice': {
        const [condition, ...cases] = part.operands;
        const test = this.number(condition, place);
        const [ifTrue, ifFalse] = this.alike(cases, place);
        return applyChoice(test, ifTrue, ifFalse);
      }
      case 'call':
        return this.call(part, place);
    }
  }

  /** A masked sentinel equals nothing, as it is missing, but `x == -999` can only be asking for it. */
  private forEquality([first, second]: Expression[]): Compiler {
    const [named, value] = numberIn(second) === null ? [second, numberIn(first)] : [first, numberIn(second)];
    const column = named.kind === 'element' ? named.operands[0] : named;
    if (value === null || column.kind !== 'column') return this;
    const asRead = this.scope.withSentinel?.(column.name, value);
    if (!asRead) return this;
    return new Compiler(this.text, {
      ...this.scope,
      column: (name) => (name === column.name ? asRead : this.scope.column(name)),
    });
  }

  private position({ loop }: Place): string {
    return loop?.position ?? `CAST(${this.scope.objectIndex ?? 0} AS BIGINT)`;
  }

  private constant(part: ExpressionOf<'constant'>): Term {
    const { word } = part;
    if (this.scope.column(word))
      this.fail(part, `${word} is a constant. For the column, write ${quoteName(word)}.`);
    return literal(word === 'pi' ? Math.PI : /true/i.test(word));
  }

  /** Two operands that must both be text or both be numbers. */
  private alike([first, second]: Expression[], place: Place, placeOfFirst = place): Term[] {
    const terms = [this.term(first, placeOfFirst), this.term(second, place)];
    const [firstIsText, secondIsText] = terms.map(({ kind }) => kind === 'text');
    if (firstIsText && !secondIsText)
      this.fail(second, 'The other value is text, so this must be text, in "quotes".');
    if (secondIsText && !firstIsText) this.fail(second, 'This is text, but the other value is a number.');
    return terms;
  }

  private element(part: Expression, place: Place): Term {
    const [name, index] = part.operands as [ExpressionOf<'column'>, Expression];
    const literally = this.text.slice(part.start, part.end);
    if (!this.scope.column(name.name)?.list && this.scope.column(literally)) {
      this.fail(part, `The brackets are part of this column's name, so write ${quoteName(literally)}.`);
    }
    const { sql, type, list } = this.column(name);
    if (!list) this.fail(part, `${quoteName(name.name)} has one value in each entry, so it takes no index.`);
    // DuckDB would count a negative position from the end.
    const position = where(
      asInteger(this.number(index, place)).sql,
      (at) => `${at} BETWEEN 0 AND ${2 ** LENGTH_BITS}`,
    );
    return termOf(`(${sql})[CAST(${position} AS BIGINT) + 1]`, type);
  }

  private checkCount(part: ExpressionOf<'call'>, right: boolean): void {
    if (!right) this.fail(part, `Write ${signatureOf(part.name, part.name)}.`);
  }

  private call(part: ExpressionOf<'call'>, place: Place): Term {
    const { name, operands } = part;
    switch (name) {
      case 'Entry$':
      case 'Iteration$':
        this.checkCount(part, operands.length === 0);
        return name === 'Entry$' ? integer('(entry)', 53) : integer(this.position(place), LENGTH_BITS);
      case 'Alt$':
        this.checkCount(part, operands.length === 2);
        return unified(
          this.alike(operands, place, { ...place, padded: true }),
          (x, other) => `coalesce(${x}, ${other})`,
        );
      case 'Sum$':
      case 'Max$':
      case 'Min$':
      case 'MaxIf$':
      case 'MinIf$':
      case 'Length$': {
        this.checkCount(part, operands.length === (name.endsWith('If$') ? 2 : 1));
        const reduced = this.reduction(name, operands);
        return place.loop?.invariant(reduced) ?? reduced;
      }
      default: {
        const { accepts, takes, masks, apply } = plainFunctions[name];
        this.checkCount(part, accepts(operands.length));
        const inner = masks && this.scope.masked ? new Compiler(this.text, this.scope.masked()) : this;
        const terms = operands.map((operand) =>
          takes ? inner.term(operand, place) : inner.number(operand, place),
        );
        const stray = takes === 'text' ? terms.findIndex(({ kind }) => kind !== 'text') : -1;
        if (stray >= 0) this.fail(operands[stray], 'This must be text.');
        return apply(...terms);
      }
    }
  }

  private reduction(name: Reduction, [values, condition]: Expression[]): Term {
    const loop = new Loop();
    const place = { loop, padded: false };
    if (name === 'Length$') {
      this.term(values, place);
      return integer(loop.length, LENGTH_BITS);
    }
    let element = withoutNaN(this.number(values, place));
    if (condition) {
      element = {
        ...element,
        sql: `(CASE WHEN ${asTruth(this.number(condition, place))} THEN ${element.sql} END)`,
      };
    }
    return loop.reduce(name === 'Sum$' ? 'sum' : name.startsWith('Max') ? 'max' : 'min', element);
  }
}
