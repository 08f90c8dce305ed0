import { asInteger, asReal, integer, isExact, real, withoutNaN, type Term } from './terms.ts';

/** No list has more than 2^31 elements. */
export const LENGTH_BITS = 31;

/**
 * TTree::Draw's implicit loop: an expression that names lists is evaluated once for each position that they all have.
 * Compiling the expression tells the loop which lists those are, and `over` then writes the loop around it.
 */
export class Loop {
  /** From 0. */
  readonly position = '_position';
  private readonly lists = new Set<string>();
  private readonly paddedLists = new Set<string>();
  private readonly invariants: string[] = [];

  /** A padded list, which is one inside `Alt$`, does not cut the loop short. */
  elementOf(list: string, padded: boolean): string {
    (padded ? this.paddedLists : this.lists).add(list);
    return `(${list})[${this.position} + 1]`;
  }

  /** Has a value computed once, before the loop, and not again for each element. */
  invariant(term: Term): Term {
    return { ...term, sql: `_before.f${this.invariants.push(term.sql) - 1}` };
  }

  /** NULL where an entry lacks one of the lists altogether. */
  get length(): string {
    const [lists, pick] = this.lists.size > 0 ? [this.lists, 'least'] : [this.paddedLists, 'greatest'];
    const lengths = [...lists].map((list) => `len(${list})`);
    if (lengths.length <= 1) return lengths[0] ?? '1';
    return `(CASE WHEN ${lengths.map((length) => `${length} >= 0`).join(' AND ')} THEN ${pick}(${lengths.join(', ')}) END)`;
  }

  /** The list of the values of `body`. */
  over(body: string): string {
    const values = `list_transform(range(${this.length}), lambda ${this.position}: ${body})`;
    if (this.invariants.length === 0) return values;
    const fields = this.invariants.map((sql, index) => `f${index} := ${sql}`);
    return `list_transform([struct_pack(${fields.join(', ')})], lambda _before: ${values})[1]`;
  }

  /** Skips missing elements. With none left it gives 0, as TTree::Draw does. */
  reduce(aggregate: 'sum' | 'min' | 'max', element: Term): Term {
    const exact = isExact(element) && asInteger(element).bits <= 64 ? asInteger(element) : null;
    const values = this.over(exact ? exact.sql : asReal(withoutNaN(element)));
    const sql = `coalesce(list_${aggregate}(${values}), 0 * ${this.length})`;
    const sums = aggregate === 'sum';
    return exact ? integer(sql, exact.bits + (sums ? LENGTH_BITS : 0)) : real(sql, sums);
  }
}
