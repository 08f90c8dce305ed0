import { max, range } from 'd3-array';
import type { Discriminant, TargetKind } from '../contract/target.ts';
import { mixHash } from '../numerics/random.ts';
import type { Rows } from '../numerics/rows.ts';

/** Stands for an event ID that is missing, or is no whole number. */
export const NO_EVENT_ID = -(2n ** 63n);

export interface FrameColumn {
  readonly name: string;
  /** NaN is missing. Do not change them. A large frame's are read at each call, so that a binned column costs no memory. */
  values(): Float32Array;
  /** How the names of files made from it start, such as that of its binned form. */
  readonly file?: string;
}

/** Where each row came from. Rows are in this order. */
export interface RowIdentity {
  sources: Uint32Array;
  entries: Float64Array;
  /** The index in the per-event list that defines a row, or 0. */
  objects: Uint32Array;
}

/** A target is what is to be learned: which of some classes each row has, or a value for each row. */
export type Target = ClassTarget | { kind: 'values'; values: Float32Array; expression?: string };

export interface ClassTarget {
  kind: 'classes';
  count: number;
  /** The classes of a multiclass analysis have names. */
  names?: string[];
  /** Three or more each have a side, and a discriminant that sets the sides against each other. */
  sides?: { isSignal: boolean[]; discriminant: Discriminant };
}

/**
 * The events that an algorithm takes. Training and test events are separate frames, so that whatever is
 * fitted to one, bin edges included, cannot have seen the other.
 */
export interface Frame {
  readonly rowCount: number;
  /** These are the features. */
  readonly columns: readonly FrameColumn[];
  /** These columns, such as spectators, are there to be studied, and no model takes them as inputs. */
  readonly auxiliary: readonly FrameColumn[];
  readonly target: Target;
  /** Each row has the index of its class, or 0 if it has none. Of two classes, 0 is background and 1 is signal. */
  readonly labels: Uint8Array;
  /** Physical: the weight expression times the sample's scale. Some may be negative or zero. */
  readonly weights: Float64Array;
  /** Indices into the analysis's samples. */
  readonly samples: Uint16Array;
  /** Each sample's group, among the names of `processes`. Without it, each sample is its own. */
  readonly groups?: { names: string[]; ofSample: number[]; areSplit: boolean };
  /** A hash of each row's event, which an event's candidates share. */
  readonly keys: Uint32Array;
  /** Gives each row's `Status`, which tells whether its label means anything. */
  statuses(): Uint8Array;
  identity(): RowIdentity;
  /** Each row's event number. Null if the analysis has no event ID. */
  eventIds(): BigInt64Array | null;
  /**
   * Each row's process: its value of `groupBy`, else its sample's group, else its sample's name. All frames of a run have
   * the same names. One may have no rows, or rows of both classes.
   */
  processes(): { names: string[]; indices: Uint16Array };
}

export interface TrainingSet {
  frame: Frame;
  /** Every class is among them, and none has weight 0. */
  rows: Rows;
  /** They are by frame row and signed, with the classes balanced and a mean magnitude of 1 over `rows`. */
  weights: Float64Array;
  /** Early stopping watches these other rows, where it would otherwise keep some of `rows` aside. They too have `weights`. */
  validation?: Rows;
}

/** A view with some of the columns. It shares their memory and binned forms. */
export function selectColumns(frame: Frame, indices: readonly number[]): Frame {
  return { ...frame, columns: indices.map((index) => frame.columns[index]) };
}

/** The values of a feature or of an auxiliary column. */
export function columnValues(frame: Frame, name: string): Float32Array {
  const columns = [...frame.columns, ...frame.auxiliary];
  return columns[columns.findIndex((column) => column.name === name)].values();
}

export function memoryColumn(name: string, values: Float32Array): FrameColumn {
  return { name, values: () => values };
}

/** A frame of arrays in memory. By default there are two classes, and each row is its own event, of weight 1. */
export function memoryFrame(
  columns: readonly FrameColumn[],
  given: Partial<
    Pick<Frame, 'auxiliary' | 'target' | 'labels' | 'weights' | 'samples' | 'groups' | 'keys'>
  > = {},
): Frame {
  const rowCount = given.labels?.length ?? columns[0].values().length;
  const samples = given.samples ?? new Uint16Array(rowCount);
  return {
    rowCount,
    columns,
    auxiliary: given.auxiliary ?? [],
    target: given.target ?? { kind: 'classes', count: 2 },
    labels: given.labels ?? new Uint8Array(rowCount),
    weights: given.weights ?? new Float64Array(rowCount).fill(1),
    samples,
    groups: given.groups,
    keys: given.keys ?? new Uint32Array(rowCount).map((_, row) => mixHash(0, row)),
    statuses: () => new Uint8Array(rowCount),
    identity: () => ({
      sources: new Uint32Array(rowCount),
      entries: new Float64Array(rowCount).map((_, row) => row),
      objects: new Uint32Array(rowCount),
    }),
    eventIds: () => null,
    processes: () => ({ names: range((max(samples) ?? 0) + 1).map(String), indices: samples }),
  };
}

export function targetKind({ target }: Pick<Frame, 'target'>): TargetKind {
  return target.kind === 'values' ? 'regression' : target.count > 2 ? 'multiclass' : 'binary';
}
