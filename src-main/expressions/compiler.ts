import { ExpressionError, quoteName, signatureOf, type Span } from '../contract/expressions.ts';
import type { ValueType } from '../contract/sources.ts';
import { plainFunctions, type Reduction } from './functions.ts';
import { cellOf, elementOf, evenSizes, type Place } from './lists.ts';
import { LENGTH_BITS, Loop, type Position } from './loop.ts';
import { nearestName } from './nearest.ts';
import { applyBinary, applyChoice, applyLogic, applyUnary } from './operators.ts';
import { type Expression, type ExpressionOf, isIndexed, numberIn } from './syntax.ts';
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
  /** It holds lists within a list, end to end, and this gives their lengths. */
  sizes?: string;
  /** It holds an array of two dimensions, whose rows have this length. */
  width?: number;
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
  /** Where those objects are the elements of lists within a list, each one's two indices. */
  objectCell?: Pick<Position, 'outer' | 'inner'>;
}

const isReduction = (part: Expression): boolean =>
  part.kind === 'call' && part.name.endsWith('$') && part.name !== 'Alt$' && !part.size;

/** Turns a syntax tree into terms, checking names, types and the number of arguments. */
export class Compiler {
  constructor(
    private readonly text: string,
    private readonly scope: Scope,
  ) {}

  fail(span: Span, reason: string): never {
    throw new ExpressionError(this.text, span, reason);
  }

  /** The levels of loop that it needs: 1 for a list that is neither indexed nor reduced, and 2 for lists within one. */
  depth(part: Expression): number {
    if (isReduction(part)) return 0;
    const deepest = (parts: Expression[]): number =>
      parts.reduce((most, it) => Math.max(most, this.depth(it)), 0);
    if (part.kind === 'call' && part.size) return deepest(part.operands[0].operands.slice(1));
    if (part.kind === 'column') {
      const { list, sizes } = this.column(part);
      return sizes ? 2 : Number(list);
    }
    if (!isIndexed(part)) return deepest(part.operands);
    const free = this.indexed(part).sizes ? 3 - part.operands.length : 0;
    return Math.max(free, deepest(part.operands.slice(1)));
  }

  column(part: ExpressionOf<'column'>): Operand {
    const column = this.scope.column(part.name);
    if (column) return column;
    const [, owner, method] = /^(.*)\.(\w+\(\))$/.exec(part.name) ?? [];
    if (method && !this.scope.column(`${owner}.Phi()`))
      this.fail(part, `There is no vector ${quoteName(owner)} to call ${method} on.`);
    if (method)
      this.fail(
        part,
        `${method} cannot be computed for ${quoteName(owner)}. Pt(), Eta(), Phi() and the like can.`,
      );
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
        const { sql, type, list, sizes } = this.column(part);
        if (!list) return termOf(sql, type);
        return termOf(sizes ? cellOf(sql, sizes, [null, null], place) : elementOf(sql, place), type);
      }
      case 'element':
      case 'cell':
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
    const column = isIndexed(named) ? named.operands[0] : named;
    if (value === null || column.kind !== 'column') return this;
    const asRead = this.scope.withSentinel?.(column.name, value);
    if (!asRead) return this;
    return new Compiler(this.text, {
      ...this.scope,
      column: (name) => (name === column.name ? asRead : this.scope.column(name)),
    });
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

  /** The list that is indexed, with the sizes of the lists within it if the indices call for those. */
  private indexed(part: Expression): Operand {
    const name = part.operands[0] as ExpressionOf<'column'>;
    const literally = this.text.slice(part.start, part.end);
    if (!this.scope.column(name.name)?.list && this.scope.column(literally)) {
      this.fail(part, `The brackets are part of this column's name, so write ${quoteName(literally)}.`);
    }
    const list = this.column(name);
    if (!list.list)
      this.fail(part, `${quoteName(name.name)} has one value in each entry, so it takes no index.`);
    if (part.kind === 'element' || list.sizes) return list;
    if (!list.width)
      this.fail(part, `${quoteName(name.name)} holds no lists within its list, so it takes one index.`);
    return { ...list, sizes: evenSizes(list.sql, list.width) };
  }

  private index(part: Expression, place: Place): string {
    // DuckDB would count a negative position from the end.
    const position = where(
      asInteger(this.number(part, place)).sql,
      (at) => `${at} BETWEEN 0 AND ${2 ** LENGTH_BITS}`,
    );
    return `CAST(${position} AS BIGINT)`;
  }

  private element(part: ExpressionOf<'element' | 'cell'>, place: Place): Term {
    const { sql, type, sizes } = this.indexed(part);
    const given = part.operands.slice(1);
    if (!sizes) return termOf(`(${sql})[${this.index(given[0], place)} + 1]`, type);
    const [outer, inner] = (part.kind === 'cell' ? part.free : [false, true]).map((free) =>
      free ? undefined : given.shift(),
    );
    if (outer && !inner && place.loop && this.variesInLoop(outer))
      this.fail(outer, 'This index must be one number for the entry, unless a second index follows it.');
    const indices = [outer, inner].map((index) =>
      index ? this.index(index, { ...place, early: !inner }) : null,
    );
    return termOf(cellOf(sql, sizes, indices, place), type);
  }

  private variesInLoop(part: Expression): boolean {
    if (part.kind === 'call' && part.name === 'Iteration$') return true;
    return (
      !isReduction(part) &&
      (this.depth(part) > 0 ||
        part.operands.slice(isIndexed(part) ? 1 : 0).some((it) => this.variesInLoop(it)))
    );
  }

  private size(part: Expression, place: Place): Term {
    const [whole] = part.operands;
    if (whole.kind === 'column') {
      const { sql, type, list, sizes, width } = this.column(whole);
      if (list) return integer(width ? `(len(${sql}) // ${width})` : `len(${sizes ?? sql})`, LENGTH_BITS);
      if (type === 'text') return integer(`strlen(${sql})`, LENGTH_BITS);
      // A list of objects is a list for each member, and their number under its own name.
      const members = [...this.scope.names()].filter((name) => name.startsWith(`${whole.name}.`));
      if (members.length > 0) return termOf(sql, type);
    } else if (whole.kind === 'element') {
      const { sizes } = this.indexed(whole);
      if (sizes) return integer(`(${sizes})[${this.index(whole.operands[1], place)} + 1]`, LENGTH_BITS);
    }
    this.fail(whole, 'This is one value, so it has no size.');
  }

  private checkCount(part: ExpressionOf<'call'>, right: boolean): void {
    if (!right) this.fail(part, `Write ${signatureOf(part.name, part.name)}.`);
  }

  private call(part: ExpressionOf<'call'>, place: Place): Term {
    const { name, operands } = part;
    if (part.size) return this.size(part, place);
    switch (name) {
      case 'Entry$':
      case 'Iteration$':
        this.checkCount(part, operands.length === 0);
        return name === 'Entry$' ? integer('(entry)', 53) : integer(place.position.iteration, LENGTH_BITS);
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
        return place.loop && !place.early ? { ...reduced, sql: place.loop.before(reduced.sql) } : reduced;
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
    const loop = new Loop([values, condition].some((part) => part && this.depth(part) === 2));
    const place = { loop, position: loop.position, padded: false };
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
