import type { NamedCut } from '../../contract/working-points.ts';

/** What a consumer answers. */
export interface Scale {
  /** As in "the output is …". */
  meaning: string;
  /** What `apply` calls it, where that is no score or prediction. */
  column?: string;
  /** It takes the model's outputs. Both have a column for each. */
  of(outputs: Float64Array[]): Float64Array[];
  /** Of several classes it is on their discriminant. A regression has none. */
  cut: number | null;
  /** The named working points, on the scale of the cut. */
  points?: NamedCut[];
}

export interface Target {
  /** The file's name, without its folder. Snippets refer to it. */
  file: string;
  scale: Scale;
  /** The features, formulas, missing-value rule and cut, which every format carries. Users' text is quoted. */
  summary: string[];
  /** The features' sentinels, as JSON. */
  sentinels: string;
  raw: boolean;
  /** The class or quantile of each output, if there are several. */
  names: string[];
}

/** The cuts by their names, which need no quoting: `cut`, and then `cut_NAME` for each working point. */
export const namedCuts = ({ cut, points = [] }: Scale): [name: string, cut: number][] =>
  cut === null
    ? []
    : [['cut', cut], ...points.map((point): [string, number] => [`cut_${point.name}`, point.cut])];
