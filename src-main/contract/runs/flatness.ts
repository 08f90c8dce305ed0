// Runs that show how flat a score is, and what flatness costs.
import { z } from 'zod';
import { findNode } from '../design.ts';
import { InputError } from '../errors.ts';
import { type ClassName, CLASS_OF_LABEL, flatClasses, MAX_FLAT_VARIABLES } from '../flat.ts';
import type { Sums } from '../histogram.ts';
import type { Estimate } from '../performance.ts';
import { modelInputs } from '../routing.ts';
import { designIn, runKind } from './kind.ts';
import { ofModel, onOwnEvents, study } from './studies.ts';
import { modelDesign } from './train.ts';

/** The map and the spread are taken at the cut that keeps this share of the class. */
export const SPREAD_EFFICIENCY = 0.5;

/** The root mean square of the cells' efficiencies about that of all. */
export interface EfficiencySpread {
  rms: number;
  /** What a flat score would give, from the cells' statistical errors alone. */
  floor: number;
}

/** How one score treats one class. */
export interface ScoreFlatness extends EfficiencySpread {
  /** For each of the class's `efficiencies`, and then each variable, the histogram of what passes. */
  passed: Sums[][];
  /** The efficiency in each of the class's `cells`. */
  map: Estimate[];
}

export interface ClassFlatness {
  name: ClassName;
  efficiencies: number[];
  /** For each variable, the histogram before any cut. */
  histograms: { low: number; high: number; all: Sums }[];
  /** They hold equal numbers of events. Each has a range for each variable. */
  cells: [low: number, high: number][][];
  after: ScoreFlatness;
  /** A flat model's score without its correction. */
  before?: ScoreFlatness;
}

export interface Flatness {
  variables: string[];
  /** A class is left out if too few of its events have the variables. */
  classes: ClassFlatness[];
  auc: { after: number; before?: number };
}

/** A flat model is judged in its own variables and classes, and any other in the first spectators. */
export const flatness = runKind<Flatness>()({
  ...study,
  version: 1,
  title: 'Measuring flatness',
  options: ofModel,
  request(analysis, _, [model]) {
    const design = designIn(model);
    const flat = design && findNode(design, 'flat');
    const variables = flat?.variables ?? analysis.spectators.slice(0, MAX_FLAT_VARIABLES);
    if (variables.length === 0)
      throw new InputError('Flatness needs a spectator, or a model that was trained flat.');
    return onOwnEvents(
      analysis,
      { variables, classes: flat ? flatClasses(flat) : [...CLASS_OF_LABEL] },
      variables,
    );
  },
});

/** Where both classes are flat, the spread is that of the worse. */
export interface FlatnessCost extends EfficiencySpread {
  strength: number;
  auc: Estimate;
}

/** It is measured out of fold on the training events, as the user chooses a strength by it. */
export const flatnessCost = runKind<FlatnessCost[]>()({
  version: 1,
  title: 'The cost of flatness',
  options: z.object({ model: z.string().optional() }),
  basis: ({ model }) => model,
  request(analysis, _, [model]) {
    const flat = findNode(modelDesign(analysis, undefined, model), 'flat');
    if (!flat) throw new InputError('This needs a variable for the score to be flat in. Give --flat-in.');
    if (analysis.parameter) throw new InputError('The cost of flatness is not measured for a mass scan.');
    // Every strength has the same curve.
    return { input: { design: { ...flat, strength: 0 } }, parts: ['train'], columns: modelInputs(analysis) };
  },
});
