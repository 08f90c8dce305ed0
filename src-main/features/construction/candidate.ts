export interface Candidate {
  /** It is the start of a column's name, and may be taken or hold any character. */
  name: string;
  title: string;
  /** It is not yet masked. */
  expression: string;
  /** How many formulas lie within one another in it. A column has none. */
  depth: number;
  /** It is plain arithmetic, with no physics in it. */
  isGeneral?: true;
}

/** Every choice of `count` of the items, each in their order. */
export function combinations<T>(items: readonly T[], count: number): T[][] {
  if (count === 0) return [[]];
  return items.flatMap((first, at) =>
    combinations(items.slice(at + 1), count - 1).map((rest) => [first, ...rest]),
  );
}
