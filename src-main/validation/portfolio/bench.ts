// Fits a search's models on the folds of its blend, and judges them all on the same held-out events.
import { range, sum } from 'd3-array';
import type { Design } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { Classifier } from '../../contract/model/classifier.ts';
import { routed, type Routing } from '../../contract/routing.ts';
import type { SettingValues } from '../../contract/settings.ts';
import { classCounts } from '../../frames/classes.ts';
import type { Frame } from '../../frames/frame.ts';
import { balancedSet } from '../../learners/balance.ts';
import { blendRows, blendTrial } from '../../learners/designs/blend.ts';
import type { NodeContext } from '../../learners/designs/node.ts';
import { fitDesign } from '../../learners/fit.ts';
import { type Evaluator, evaluator, type Trial } from '../../learners/trials.ts';
import { project } from '../../metrics/discriminant.ts';
import { metricFor } from '../../metrics/index.ts';
import type { Metric } from '../../metrics/metric.ts';
import { outputsIn, type Ranked, rankEvents } from '../../metrics/scored.ts';
import { allRows, type Rows } from '../../numerics/rows.ts';
import type { Plan } from './plan.ts';
import { columnsIn, lossOf, type Truth, truthOf } from '../../learners/designs/weighing.ts';

/** With fewer events of a class in a fold, it says next to nothing about when to stop or which model is better. */
const MIN_HELD_OUT = 5;

export const now = (): number => performance.now() / 1000;

export interface Fit {
  classifier: Classifier;
  bestRound: number;
  /** If time ran out, the rounds that it had. */
  cutShortAt?: number;
  seconds: number;
  /** To score one event. */
  scoringSeconds: number;
  nodes: number;
}

export class Bench {
  readonly truth: Truth;
  readonly metric: Metric;
  readonly #quantiles?: number[];
  /** Where each judged fold starts among the judged events, and lastly their number. */
  readonly #starts = [0];
  readonly #judged: Rows;
  readonly #evaluator: Evaluator;
  #fit: NodeContext['fit'] = fitDesign;

  /** `frame` has the physical weights, as a blend is given them, and `training` those that models are judged by. */
  constructor(
    private readonly frame: Frame,
    private readonly training: Frame,
    private readonly plan: Plan,
    private readonly seed: number,
    private readonly routing: Routing = { category: null, parameter: null },
    /** Every model has these settings. */
    shared: SettingValues = {},
  ) {
    const rows = blendRows(frame, allRows(frame.rowCount), seed, plan.events);
    if (Math.min(...classCounts(frame, rows)) < MIN_HELD_OUT * plan.folds)
      throw new InputError('There are too few events of one class to compare models.');
    this.#evaluator = evaluator((...given) => this.#fit(...given), frame, rows);
    const anyModel: Design = { kind: 'learner', learner: 'bdt', settings: {} };
    const heldOut = range(plan.judgedFolds).map(
      (fold) => this.#evaluator.foldOf(this.#trial(anyModel, 0, fold).fold).heldOut,
    );
    this.#judged = new Uint32Array(sum(heldOut, ({ length }) => length));
    heldOut.forEach((own, fold) => {
      this.#judged.set(own, this.#starts[fold]);
      this.#starts.push(this.#starts[fold] + own.length);
    });
    this.truth = truthOf(frame, this.#judged, balancedSet(training, rows).weights, shared);
    this.metric = metricFor(frame);
    this.#quantiles = this.truth.other?.objective.quantiles;
  }

  ranked(margins: Float64Array): Ranked {
    const outputs = columnsIn(margins, this.#judged.length);
    return rankEvents(project(outputs, this.training, this.#judged, undefined, this.#quantiles));
  }

  /** Room for a model's outputs on the judged events. */
  emptyMargins(): Float64Array {
    const { target } = this.frame;
    const outputs =
      target.kind === 'classes' && target.count > 2 ? target.count : (this.#quantiles?.length ?? 1);
    return new Float64Array(outputs * this.#judged.length);
  }

  /** The summed loss on the judged folds up to this one. */
  lossUpTo(fold: number, margins: Float64Array): number {
    return lossOf(this.truth, margins, this.#starts[fold + 1]);
  }

  /** Fits one fold, and if that is judged writes its part of the model's `margins`. It calls `onRound` as it goes. */
  fit(
    { design, index, margins }: { design: Design; index: number; margins: Float64Array },
    fold: number,
    deadline: number,
    onRound: () => void,
  ): Fit {
    const started = now();
    let [rounds, roundStarted, isLate, bestRound, fitted] = [0, started, false, 0, started];
    const wouldOverrun = (): boolean => {
      const [before, time] = [roundStarted, now()];
      [rounds, roundStarted] = [rounds + 1, time];
      // The first round also prepares the events, and so is no guide to the next.
      return (isLate = time + (rounds > 1 ? time - before : 0) > deadline);
    };
    this.#fit = (child, frame, rows, context) => {
      const result = fitDesign(child, frame, rows, { ...context, isLate: wouldOverrun });
      [bestRound, fitted] = [result.bestRound ?? 0, now()];
      return result;
    };
    const [{ classifier, sides }] = this.#evaluator.evaluate([this.#trial(design, index, fold)], onRound);
    const [{ events }] = sides;
    if (fold < this.plan.judgedFolds)
      outputsIn(events).forEach((own, k) => margins.set(own, k * this.#judged.length + this.#starts[fold]));
    const { predictor } = classifier;
    return {
      classifier,
      bestRound,
      cutShortAt: isLate ? rounds : undefined,
      seconds: now() - started,
      scoringSeconds: (now() - fitted) / events.margins.length,
      nodes: predictor.kind === 'trees' ? sum(predictor.trees, ({ feature }) => feature.length) : 0,
    };
  }

  #trial(design: Design, member: number, fold: number): Trial {
    return blendTrial(
      routed(this.routing, design),
      this.frame,
      { folds: this.plan.folds, fold, member },
      this.seed,
    );
  }
}
