// Runs that explain a model's margin by Shapley values.
import { z } from 'zod';
import { InputError } from '../errors.ts';
import { runKind } from './kind.ts';
import { ofModel, onOwnEvents, study } from './studies.ts';

export type ShapleyMethod = 'exact' | 'rescaled' | 'estimated';

export const METHOD_NOTES: Record<ShapleyMethod, string> = {
  exact: 'The values are exact.',
  rescaled: 'The trees sum to the score, so the values are exact for that, and rescaled to the margin.',
  estimated: 'The values are estimates, and their errors are one standard deviation.',
};

/** How much one feature moves the margin, over some events. */
export interface FeatureEffect {
  name: string;
  /** The mean size of its Shapley values. */
  size: number;
  /** The mean error of one value. */
  error: number;
}

/** Where a row came from. */
export interface EventPlace {
  /** The number of its source. */
  source: number;
  entry: number;
  /** The index in the list whose elements are the rows, or 0. */
  object: number;
}

export interface ShapleySummary {
  method: ShapleyMethod;
  part: 'test' | 'train';
  /** So many events were drawn by weight, half of each class. */
  count: number;
  /** The largest comes first. */
  features: FeatureEffect[];
  events: (EventPlace & { signal: boolean })[];
  /** The first of those features, with an element for each event. A missing input is null. */
  columns: { name: string; inputs: (number | null)[]; values: number[]; errors: number[] }[];
}

const shapley = runKind<ShapleySummary>()({
  ...study,
  version: 1,
  title: 'Shapley values',
  options: ofModel,
  request: (analysis) => onOwnEvents(analysis, {}),
});

export interface EventExplanation extends EventPlace {
  method: ShapleyMethod;
  sample: string;
  part: 'test' | 'train' | 'data';
  /** Null for unlabelled data. */
  signal: boolean | null;
  base: number;
  margin: number;
  /** The largest value comes first. A missing input is null. */
  features: { name: string; input: number | null; value: number; error: number }[];
}

const index = z.int().nonnegative();

/** It is the one at `entry`, or else the one of `part`, and of `class` if that is given, nearest to `score`. */
export const wantedEventSchema = z.object({
  source: index.optional(),
  entry: index.optional(),
  object: index.optional(),
  score: z.number().min(0).max(1).optional(),
  part: z.enum(['test', 'train']).optional(),
  class: z.enum(['signal', 'background']).optional(),
});

const explainEvent = runKind<EventExplanation>()({
  ...study,
  version: 1,
  title: 'Explaining an event',
  options: ofModel
    .extend(wantedEventSchema.shape)
    .refine(
      ({ entry, score }) => (entry === undefined) !== (score === undefined),
      'Give an entry or a score.',
    ),
  request(analysis, { source = 0, object = 0, ...chosen }) {
    const request = onOwnEvents(analysis, { ...chosen, model: undefined, source, object });
    const sample = analysis.samples.find(({ sources }) => sources.some(({ number }) => number === source));
    if (chosen.entry === undefined || sample?.role !== 'data') return request;
    // To refuse only the signal-like ones would tell which they are.
    if (!analysis.evaluation.unblinded)
      throw new InputError(
        'The data are blinded, and this would show an event of theirs with its score. Unblind them first.',
      );
    return { ...request, parts: [...request.parts, 'data' as const] };
  },
});

export const shapleyRuns = { shapley, explainEvent };
