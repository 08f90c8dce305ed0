import { z } from 'zod';
import { type Analysis, chosenFeatures } from '../../analysis.ts';
import { type Edit, setFeatures } from '../../data/edits.ts';
import { type Design, weightingOf } from '../../design.ts';
import type { ClassHistogram } from '../../histogram.ts';
import type { FoundParticle } from '../../particles.ts';
import type { Estimate } from '../../performance.ts';
import type { Formula } from '../../recipe.ts';
import { runKind } from '../kind.ts';
import { designToFit } from '../train.ts';

/** All that formulas may be made of. It depends on the files' columns, so the planner adds it to a request that `constructs`. */
export interface Ingredients {
  particles: FoundParticle[];
  /** These features are fair to build on, whether they are ticked or not. */
  inputs: string[];
  spectators: string[];
  /** No formula may take one of these names. */
  taken: string[];
}

export const searchOptions = z.object({
  /** The most formulas. */
  most: z.int().min(1).max(50).default(15),
  /** The search sees at most this many of the training events. */
  events: z.int().min(100).default(50_000),
  /** What becomes of a formula that rebuilds a spectator. Where nobody reviews the list, it is skipped. */
  rebuilds: z.enum(['warn', 'skip']).default('warn'),
});

export interface ConstructionInput {
  design: Design;
  search: z.output<typeof searchOptions>;
  ingredients?: Ingredients;
}

/** Its expression names no other proposal, so that any can be taken without the rest. */
export interface Proposal extends Formula {
  /** As a physicist would say it: "Δφ(lep, met)". */
  title: string;
  /** The cross-validated AUC that it added to the features and the proposals before it. It was chosen on this, so it runs high. */
  gain: Estimate;
  histogram: ClassHistogram;
  /** The spectator that it follows, with their rank correlation. */
  rebuilds: { spectator: string; correlation: number } | null;
}

/** The learner's AUC without and with formulas, on `events` that had no part in choosing those formulas. */
export interface HonestAuc {
  before: number;
  after: number;
  gain: Estimate;
  events: number;
}

export interface Construction {
  /** In the order found. */
  formulas: Proposal[];
  /** Null unless `estimate` was asked for. */
  auc: HonestAuc | null;
  particles: FoundParticle[];
  /** The number of candidates. */
  tried: number;
  notes: string[];
}

/** Each live point is a formula, as it is found. */
export const construct = runKind<Construction, Proposal>()({
  version: 1,
  title: 'Constructing features',
  options: searchOptions.extend({
    /** Also repeats the search within folds, to measure what it gains. */
    estimate: z.boolean().default(true),
  }),
  request: (analysis, { estimate, ...search }) => {
    const design = designToFit(analysis);
    const input: ConstructionInput & { estimate: boolean } = { design, search, estimate };
    return {
      input,
      parts: ['train'],
      columns: chosenFeatures(analysis),
      weights: weightingOf(design),
      constructs: true,
    };
  },
});

/** The formulas that were ticked in a search's list. A search leaves them out of the model, so a tick does not outdate it. */
export function proposedFormulas({ formulas, proposed }: Analysis): Formula[] {
  return formulas.filter(({ expression }) => proposed.includes(expression));
}

/** The analysis as a search sees it. */
export function withoutProposed(analysis: Analysis): Analysis {
  const names = proposedFormulas(analysis).map(({ name }) => name);
  return { ...analysis, ...setFeatures(analysis, names, false) };
}

/** The name with the least number after it that frees it. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}_${number}`;
  return free;
}

/** Makes ticked features of proposals. One that is already a formula keeps its name. */
export function adoptFormulas(analysis: Analysis, proposals: readonly Formula[]): Edit {
  const formulas = [...analysis.formulas];
  const names = proposals.map(({ name, expression }) => {
    const known = formulas.find((formula) => formula.expression === expression);
    if (known) return known.name;
    const free = freeName(name, (own) => formulas.some((formula) => formula.name === own));
    formulas.push({ name: free, expression });
    return free;
  });
  const proposed = [...proposedFormulas(analysis), ...proposals].map(({ expression }) => expression);
  return { ...setFeatures(analysis, names, true), formulas, proposed: [...new Set(proposed)] };
}

export const rebuildWarning = ({ spectator, correlation }: NonNullable<Proposal['rebuilds']>): string =>
  `rebuilds the spectator ${spectator} (rank correlation ${correlation.toFixed(2)}), so a cut on the score would sculpt it`;
