import type { FeatureEffect, ShapleyMethod } from '../runs/shapley.ts';
import type { Variation } from '../analysis.ts';
import type { ByClass, ClassHistogram, Sums } from '../histogram.ts';
import type { ColumnInfo, SkippedLines, UnreadableColumn } from '../sources.ts';
import type { ModelTarget } from '../target.ts';

export interface Yield {
  rows: number;
  weight: number;
  weightSquared: number;
}

/** Events of a `data` sample have no class. */
export type Group = 'signal' | 'background' | 'unlabelled';
export type ByGroup<T> = Record<Group, T>;

export interface SourceOverview {
  path: string;
  tree: string | null;
  /** Every table in the file, this one included. */
  trees: string[];
  entries: number;
  /** The factor on its events that its tree was saved with. */
  weight: number;
  unreadable: UnreadableColumn[];
  skipped: SkippedLines | null;
}

export interface SampleOverview {
  name: string;
  sources: SourceOverview[];
  /** The factor on its weights, with a cross-section worked out. */
  scale: number;
  /** What the cross-section is divided by, in words, unless that is a given number. */
  generatedSum: string | null;
  /** After the cuts. */
  selected: Yield;
  /** Rows that pass the cuts, but whose label is neither signal nor background. */
  dropped: number;
}

/** `columnRoles` in edits.ts gives each column's role. */
export interface ColumnOverview extends ColumnInfo {
  /** Its name in the files, or null for a formula or a constant. */
  stored: string | null;
  /** Samples give it its values. */
  isConstant?: boolean;
  /** The samples that lack it. */
  absentFrom: string[];
}

/** What can be said without reading any feature. */
export interface Overview {
  samples: SampleOverview[];
  /** `list` is false for a list of the objects that are the rows. */
  columns: ColumnOverview[];
  train: ByClass<Yield>;
  test: ByClass<Yield>;
  /** Both sides of the split together. It is null where no sample has classes. */
  classes: ByClass<{ rows: number; weight: number; testRows: number }> | null;
  unlabelled: Yield;
  /** Those of a multiclass analysis. */
  named?: { name: string; train: Yield; test: Yield }[];
}

/** Unweighted, after the cuts, over all the elements of a list. Null where there is no finite number. */
export interface ColumnStatistics {
  name: string;
  /** Sentinels count as missing here, but the other three are of the values as read. */
  missing: number;
  min: number | null;
  max: number | null;
  mean: number | null;
}

export interface LabelValues {
  /** The commonest first, before the cuts. */
  values: { value: string; rows: number }[];
  /** There are too many to list them all. */
  truncated: boolean;
}

export interface LabelChoice extends LabelValues {
  /** The values that would be taken for signal unasked. */
  signal: string[];
}

/** Training and unlabelled events only, so that the test sample decides nothing. */
export interface ColumnHistogram extends ClassHistogram {
  column: string;
  unlabelled: Sums;
  /** Rows without a value. */
  missing: ByGroup<number>;
  /** TMVA's ⟨S²⟩, from 0 for equal shapes to 1 for no overlap. Null without both classes. */
  separation: number | null;
}

export interface Range {
  low: number;
  high: number;
}

/** Every selected event, so that the yields are physical. The edge bins hold the overflow. */
export interface SampleHistograms extends Range, Pick<ClassHistogram, 'classes'> {
  /** One for each class of each process, whose name is `sample`. */
  series: { sample: string; group: Group; sums: Sums }[];
}

/** Sums of weights of training and unlabelled events. Cell (i, j) is at `j * x.bins + i`. */
export interface Density extends ByGroup<number[]> {
  x: Range & { bins: number };
  y: Range & { bins: number };
}

export interface Points {
  /** How many rows these were drawn from. */
  total: number;
  weights: number[];
  /** One array for each column asked for. Null is missing. */
  values: (number | null)[][];
}

/** Training and unlabelled events, evenly spaced in each group. */
export interface Scatter extends ByGroup<Points> {
  /** For each column, the range that its histogram has. */
  ranges: Range[];
}

/** 64-bit integers and infinities come as text. Null is missing. */
export type Cell = number | string | boolean | null | Cell[];

export interface RowPage {
  total: number;
  /** The columns that cannot be read. Their cells are null. */
  unreadable: { column: string; reason: string }[];
  rows: {
    sample: string;
    /** The number of its source. */
    source: number;
    entry: number;
    /** The index in the list whose elements are the rows, or 0. */
    object: number;
    group: Group;
    test: boolean;
    weight: number;
    cells: Cell[];
  }[];
}

export interface CutFlow {
  /** One for each class of each sample, and for each process where a column names them. */
  series: { sample: string; process: string; group: Group }[];
  /** First all events, then one step for each enabled cut, then the removal of duplicates if that is on. */
  steps: { title: string; cut: number | null; yields: Yield[] }[];
}

export interface VariationOverview extends Variation {
  /** Those that it reaches. The others stay nominal. */
  samples: string[];
  /** Why it cannot be used. */
  problem: string | null;
}

/** The sums of weights after the cuts. */
export type VariationEffect = Record<'nominal' | 'varied', ByClass<number>>;

export type Preview =
  | { ok: false; message: string; start: number; end: number }
  | {
      ok: true;
      type: ColumnInfo['type'];
      list: boolean;
      /** Its first few values. */
      values: Cell[];
      /** Null for text. */
      histogram: ColumnHistogram | null;
      /** Of the events now selected, those that it would keep as a cut. Null for text. */
      passing: ByGroup<{ before: Yield; after: Yield }> | null;
    };

/** Which of a model's inputs the files hold. */
export interface InputMatch {
  /** The columns that every file has. */
  columns: string[];
  missing: { name: string; nearest: string | null }[];
}

export interface Explained {
  method: ShapleyMethod;
  /** Over all the rows that were scored, the largest first. */
  features: FeatureEffect[];
  notes: string[];
}

export interface Applied {
  rows: number;
  /** Rows that pass the preselection. */
  scored: number;
  /** Scores at or above the threshold. */
  signal: number;
  /** Lines of text that held no event, and so have no row. */
  skipped: number;
  /** The trees, sheets or arrays that were read. */
  trees: string[];
  /** The tables in order. Where there are several, a row's `source` is a position among them. */
  sources: { path: string; tree: string | null; firstRow: number; rows: number }[];
  notes: string[];
  target?: ModelTarget;
  /** Where Shapley values were written in place of the scores. */
  explained?: Explained;
  /** The paths written. */
  files: string[];
}

export interface CategoryCounts {
  /** The expression whose values they are. */
  title: string;
  /** With their training events of each class. */
  categories: { value: number; name: string; events: number[] }[];
  /** The selected events that have no value, or one that no training event has. */
  outside: number;
}

export interface RoutingView {
  category: CategoryCounts | null;
  /** The signal's values of the parameter. */
  hypotheses: number[];
}
