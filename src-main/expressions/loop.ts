import { asInteger, asReal, integer, isExact, real, withoutNaN, type Term } from './terms.ts';

/** No list has more than 2^31 elements. */
export const LENGTH_BITS = 31;

/** Where a value stands among those of its entry, each from 0. */
export interface Position {
  /** In a list, or among the lists within one. */
  outer: string;
  /** In a list within a list. */
  inner?: string;
  /** Among all the values. */
  iteration: string;
}

/** The lengths that one level of a loop must keep within. A padded list, which is one inside `Alt$`, does not cut it short. */
class Level {
  private readonly lengths = new Set<string>();
  private readonly paddedLengths = new Set<string>();

  add(length: string, padded: boolean): void {
    (padded ? this.paddedLengths : this.lengths).add(length);
  }

  /** NULL where an entry lacks one of the lists altogether. */
  get length(): string {
    const [[...lengths], pick] =
      this.lengths.size > 0 ? [this.lengths, 'least'] : [this.paddedLengths, 'greatest'];
    if (lengths.length <= 1) return lengths[0] ?? '1';
    return `(CASE WHEN ${lengths.map((length) => `${length} >= 0`).join(' AND ')} THEN ${pick}(${lengths.join(', ')}) END)`;
  }
}

/**
 * TTree::Draw's implicit loop: an expression that names lists is evaluated once for each position that they all have.
 * Compiling the expression tells the loop which lists those are, and `over` then writes the loop around it.
 */
export class Loop {
  readonly position: Position;
  readonly outer = new Level();
  /** Its lengths are those at the position `_outer`. */
  readonly inner = new Level();
  /** Where one of these fails, as for `x[][0]` at an empty list, there is no element to count. */
  readonly conditions = new Set<string>();
  private readonly invariants: string[] = [];

  /** A `nested` loop has two levels. With `only`, it keeps to that one of the lists within a list. */
  constructor(
    readonly nested = false,
    private readonly only?: string,
  ) {
    this.position = nested
      ? { outer: '_at.o', inner: '_at.i', iteration: '(_count - 1)' }
      : { outer: '_position', iteration: '_position' };
  }

  /** Has a value computed once, before the loop, and not again for each element. */
  before(sql: string): string {
    if (!this.invariants.includes(sql)) this.invariants.push(sql);
    return `_before.f${this.invariants.indexOf(sql)}`;
  }

  /** The number of elements. */
  get length(): string {
    if (!this.nested && this.conditions.size === 0) return this.outer.length;
    const counted = this.over(`CAST((${[...this.conditions].join(' AND ') || true}) IS TRUE AS INTEGER)`);
    return `CAST(coalesce(list_sum(${counted}), 0 * ${this.outer.length}) AS BIGINT)`;
  }

  /** The lengths of the lists within the list, if that is what `over` gives end to end. */
  get sizes(): string | undefined {
    if (!this.nested || this.only) return undefined;
    return this.eachOuter(`CAST(${this.inner.length} AS INTEGER)`);
  }

  /** The list of the values of `body`. */
  over(body: string): string {
    const pairs = `list_transform(range(${this.inner.length}), lambda _inner: {'o': _outer, 'i': _inner})`;
    const values = this.nested
      ? `list_transform(flatten(${this.eachOuter(pairs)}), lambda _at, _count: ${body})`
      : `list_transform(range(${this.outer.length}), lambda _position: ${body})`;
    if (this.invariants.length === 0) return values;
    const fields = this.invariants.map((sql, index) => `f${index} := ${sql}`);
    return `list_transform([struct_pack(${fields.join(', ')})], lambda _before: ${values})[1]`;
  }

  /** Skips missing elements. With none left it gives 0, as TTree::Draw does. */
  reduce(aggregate: 'sum' | 'min' | 'max', element: Term): Term {
    const exact = isExact(element) && asInteger(element).bits <= 64 ? asInteger(element) : null;
    const values = this.over(exact ? exact.sql : asReal(withoutNaN(element)));
    const sql = `coalesce(list_${aggregate}(${values}), 0 * ${this.outer.length})`;
    const sums = aggregate === 'sum';
    return exact ? integer(sql, exact.bits + (sums ? LENGTH_BITS : 0)) : real(sql, sums);
  }

  private eachOuter(body: string): string {
    return `list_transform(${this.only ? `[${this.only}]` : `range(${this.outer.length})`}, lambda _outer: ${body})`;
  }
}
