// Runs that explain a model's margin by Shapley values.
export type ShapleyMethod = 'exact' | 'rescaled' | 'estimated';

export const METHOD_NOTES: Record<ShapleyMethod, string> = {
  exact: 'The values are exact.',
  rescaled: 'The trees sum to the score, so the values are exact for that, and rescaled to the margin.',
  estimated: 'The values are estimates.',
};

/** How much one feature moves the margin, over some events. */
export interface FeatureEffect {
  name: string;
  /** The mean size of its Shapley values. */
  size: number;
  /** The mean error of one value. */
  error: number;
}
