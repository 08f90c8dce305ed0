import type { Variation } from '../../contract/analysis.ts';
import type { Report } from '../../contract/progress.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { InputOf, KindsOf, PointOf, ResultOf, RunFamily, RunName } from '../../contract/runs/index.ts';
import type { Part } from '../../contract/runs/kind.ts';
import type { ModelResult } from '../../contract/runs/train.ts';
import type { Frame } from '../../frames/frame.ts';
import type { Evaluator } from '../../learners/trials.ts';
import type { FoldConstruction } from './fold-evaluator.ts';

export interface Surroundings {
  seed: number;
  /** How the frames' columns were made, for a model's file. */
  recipe: Recipe;
  /** The names that `Frame.samples` index. */
  samples: string[];
  /** For the run's own files. It outlives a cancel, so a search can resume from what it stored. */
  folder: string;
  /** The runs that the request `uses`, in order. Each made a model, except the copy of a file that a model is read from. */
  used: { folder: string; result: ModelResult }[];
  /** The folder in which a search has left the fits of the design that is to be trained. */
  fits?: string;
  /** A run that has already fitted this very model, under another discriminant. */
  sameFit?: { folder: string; result: ModelResult };
}

export interface RunContext<Point = unknown> extends Surroundings {
  /** Only the parts that the request named. */
  frames: Record<Part, Frame>;
  /** These are the training events, with the weights that the request named. */
  training: Frame;
  /**
   * One for each variation that the request named. `frame` reads a part afresh at each call. A `weight` variation has the
   * nominal rows and columns. For the others, `variedFolds` gives the rows their nominal folds.
   */
  varied: (Pick<Variation, 'name' | 'kind'> & { frame(part: Part): Frame })[];
  report: Report<Point>;
  /** It is there if the run's trials are done by batch jobs. */
  delegate?: (frame: Frame, own: Evaluator, construction?: FoldConstruction) => Evaluator;
}

type RunCode<K extends RunName> = (
  input: InputOf<K>,
  context: RunContext<PointOf<K>>,
) => ResultOf<K> | Promise<ResultOf<K>>;

export type FamilyCode<F extends RunFamily> = { [K in KindsOf<F>]: RunCode<K> };
