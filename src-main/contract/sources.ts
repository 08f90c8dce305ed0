import { z } from 'zod';

/** A table of events: a file, and the tree, sheet or array in it where its format can hold several. */
export const locationSchema = z.object({ path: z.string().min(1), tree: z.string().nullable() });
export type Location = z.infer<typeof locationSchema>;

/** Narrower integers are widened: to int32, or to int64 for uint32. */
export type ValueType = 'bool' | 'int32' | 'int64' | 'uint64' | 'float32' | 'float64' | 'text';

export interface ColumnInfo {
  name: string;
  type: ValueType;
  /** Each entry holds a list of values, of fixed or varying length. */
  list: boolean;
}

export interface UnreadableColumn {
  name: string;
  reason: string;
}

/** Lines of a text table that held no event. */
export interface SkippedLines {
  count: number;
  examples: { line: number; text: string }[];
}

/** A count of events or a sum of weights that a file keeps, named TREE:BRANCH or HISTOGRAM:BIN. */
export interface Total {
  name: string;
  /** Null if it cannot be read. */
  value: number | null;
}

export interface TableInfo {
  tree: string | null;
  entries: number;
  columns: ColumnInfo[];
  unreadable: UnreadableColumn[];
  skipped?: SkippedLines;
  /** From `TTree::SetWeight`. */
  weight?: number;
  /** Those of its whole file. */
  totals?: Total[];
}
