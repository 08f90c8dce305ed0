/** What a consumer answers. */
export interface Scale {
  /** As in "the output is …". */
  meaning: string;
  ofMargin(margin: number): number;
  cut: number;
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
