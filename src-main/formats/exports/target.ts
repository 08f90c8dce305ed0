import type { NamedCut } from '../../contract/working-points.ts';

/** What a consumer answers. */
export interface Scale {
  /** As in "the output is …". */
  meaning: string;
  ofMargin(margin: number): number;
  cut: number;
  /** The named working points, on this scale. */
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
}

/** The cuts by their names, which need no quoting: `cut`, and then `cut_NAME` for each working point. */
export const namedCuts = ({ cut, points = [] }: Scale): [name: string, cut: number][] => [
  ['cut', cut],
  ...points.map((point): [string, number] => [`cut_${point.name}`, point.cut]),
];

/** The same as Python's constants. */
export const pythonCuts = (scale: Scale): string =>
  namedCuts(scale)
    .map(([name, cut]) => `${name.replace('cut', 'CUT')} = ${cut}`)
    .join('\n');
