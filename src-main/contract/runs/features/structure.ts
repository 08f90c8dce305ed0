import { z } from 'zod';
import type { Analysis } from '../../analysis.ts';
import { InputError } from '../../errors.ts';
import { type Part, runKind } from '../kind.ts';

export const CORRELATION_METHODS = ['pearson', 'spearman', 'partial'] as const;
export type CorrelationMethod = (typeof CORRELATION_METHODS)[number];

/** `difference` is signal minus background. */
export const POPULATIONS = ['both', 'signal', 'background', 'difference'] as const;
export type Population = (typeof POPULATIONS)[number];

export interface Correlations {
  names: string[];
  /** In the order of `names`. A pair that cannot be measured, as with a constant, has 0. */
  matrix: number[][];
  /** Indices into `names`, with correlated features adjacent. */
  order: number[];
  notes: string[];
}

export function hasClasses({ samples }: Analysis): boolean {
  return samples.some(({ role }) => role !== 'data');
}

export const hasSides = (analysis: Analysis): boolean =>
  hasClasses(analysis) && analysis.target?.kind !== 'values';

/** Structure needs no classes, and without them there is no test sample to keep unseen. */
function structurePart(analysis: Analysis): Part {
  return hasClasses(analysis) ? 'train' : 'all';
}

export const correlate = runKind<Correlations>()({
  version: 1,
  title: 'Correlations',
  targets: ['regression'],
  options: z.object({
    method: z.enum(CORRELATION_METHODS).default('pearson'),
    among: z.enum(POPULATIONS).default('both'),
  }),
  request: (analysis, options) => {
    if (options.among !== 'both' && analysis.target?.kind === 'values')
      throw new InputError(
        'A regression has no signal or background, so correlations are among all its events.',
      );
    const part = structurePart(analysis);
    return { input: { ...options, part }, parts: [part], columns: analysis.features };
  },
});

export interface Components {
  names: string[];
  /** Each component's variance, largest first. Past 400 features only the leading ones are found. */
  variances: number[];
  /** The variance of all the components, which is normally the number of features that are not constant. */
  total: number;
  /** For each leading component, every feature's correlation with it. */
  loadings: number[][];
  /** Events drawn in proportion to their weights, with their scores on the leading components. */
  events: { signal: boolean; scores: number[] }[];
}

export const components = runKind<Components>()({
  version: 1,
  title: 'Principal components',
  targets: ['regression'],
  options: z.object({}),
  request: (analysis) => {
    const part = structurePart(analysis);
    return { input: { part }, parts: [part], columns: analysis.features };
  },
});
