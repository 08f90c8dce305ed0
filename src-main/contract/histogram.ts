/** Sums over events, one element for each bin or cut. */
export interface Sums {
  rows: number[];
  weight: number[];
  weightSquared: number[];
}

export interface ByClass<T> {
  signal: T;
  background: T;
}

/** Equal bins from `low` to `high`. The edge bins hold the overflow. */
export interface ClassHistogram extends ByClass<Sums> {
  low: number;
  high: number;
  /** A column's shape is also given for each of several classes, or for each third of a regression's target. */
  classes?: (Sums & { name: string })[];
}
