// Tries models for as long as there is time, and always has an ensemble of them ready.
import { bisectRight, cumsum, mean, median } from 'd3-array';
import type { LearnerChoice } from '../../contract/design.ts';
import { InputError } from '../../contract/errors.ts';
import type { PortfolioInput, PortfolioPoint } from '../../contract/runs/portfolio.ts';
import { learns } from '../../contract/target.ts';
import { effectiveCounts } from '../../frames/classes.ts';
import { type Frame, targetKind } from '../../frames/frame.ts';
import { threadCount } from '../../kernels/threads.ts';
import { resolveChoice } from '../../learners/fit.ts';
import { findLearner } from '../../learners/index.ts';
import { getOrInsert } from '../../numerics/memo.ts';
import { randomStream } from '../../numerics/random.ts';
import type { TrialContext } from '../cross-validate.ts';
import { Bench, type Fit, now } from './bench.ts';
import { openingModels, ROUNDS_SETTING, variationOf } from './candidates.ts';
import { coreSeconds, type Plan, planOf, type Size } from './plan.ts';
import { type Model, Pool } from './pool.ts';

export interface SearchContext extends TrialContext<PortfolioPoint> {
  /** The training events, with the weights that models are judged by. */
  training: Frame;
  /** It is called once for each fit of a member, before any standing names it. */
  keep(member: number, fold: number, fit: Fit): void;
}

/** The most of the time left that the first model, and then any other, may take. */
const SHARES = { first: 0.35, later: 0.85 };
/** After this share of the time, further folds of the members come before new models. */
const EXPLORING_SHARE = 0.5;
/** The search ends early after this many models in a row that change nothing. */
const PATIENCE = 200;
/** Each variation needs this many effective events of the rarer class. The best of more would be best by luck. */
const EVENTS_A_VARIATION = 20;
/** The AUC, or the share of a loss, that may be given up to keep to the selected features. */
const TOLERANCE = 0.0003;
/** The search does not see the test events, which must be scored too. They are usually this many, with the others. */
const SCORED_PER_TRAINING_EVENT = 1.5;
const RACED_FOLDS = 2;
const MIN_RIVALS = 4;

class Search {
  readonly points: PortfolioPoint[] = [];
  readonly #started = now();
  readonly #budget: number;
  readonly #size: Size;
  readonly #plan: Plan;
  readonly #bench: Bench;
  #pool: Pool;
  /** These are the selected features, for as long as the pool has others. */
  #selected: string[] | undefined;
  #tried = 0;
  #lastGain = 0;
  #variationsLeft: number;
  readonly #kept = new WeakSet<Fit>();
  /** By learner and fold, the losses so far of the models that got that far. */
  readonly #losses = new Map<string, number[]>();
  /** By learner, the time of each model's first fit. */
  readonly #seconds = new Map<string, number[]>();

  constructor(
    private readonly frame: Frame,
    private readonly input: PortfolioInput,
    private readonly context: SearchContext,
  ) {
    this.#budget = coreSeconds(input.seconds, threadCount());
    const all = frame.columns.map(({ name }) => name);
    const selected = all.filter((name) => input.selected?.includes(name));
    const rarer = Math.min(...effectiveCounts(context.training));
    this.#variationsLeft = Math.floor(rarer / EVENTS_A_VARIATION);
    const planFor = ({ length }: string[]): Plan =>
      planOf({ rows: frame.rowCount, features: length }, this.#budget, rarer);
    const isNarrower = selected.length > 0 && selected.length < all.length;
    // Without the time to try both, the selector is trusted.
    const features = isNarrower && planFor(all).judgedFolds === 1 ? selected : all;
    this.#selected = isNarrower && features === all ? selected : undefined;
    this.#plan = planFor(features);
    this.#size = { rows: this.#plan.events ?? frame.rowCount, features: features.length };
    this.#bench = new Bench(frame, context.training, this.#plan, context.seed, input.routing, input.shared);
    this.#pool = new Pool(this.#bench, features);
  }

  run(): void {
    const opening = openingModels(this.#size, this.#budget).filter(({ learner }) => {
      const method = findLearner(learner);
      return (
        learns(method, targetKind(this.frame)) &&
        Object.keys(this.input.shared).every((name) => name in method.settings)
      );
    });
    const pair = opening.splice(0, 2);
    for (const choice of pair) this.#try(choice);
    this.#compareFeatures(pair);
    for (;;) {
      const isExploring = this.#elapsed < EXPLORING_SHARE * this.input.seconds;
      if (!isExploring && this.#extend()) continue;
      const fixed = opening.shift();
      if (fixed) this.#try(fixed);
      else if (!this.#tryVariation()) break;
    }
    while (this.#extend());
  }

  get #elapsed(): number {
    return now() - this.#started;
  }

  get #left(): number {
    const finishing = this.#pool.finishingSeconds(SCORED_PER_TRAINING_EVENT * this.frame.rowCount);
    return this.input.seconds - this.#elapsed - finishing;
  }

  /** The selector judged with a quick BDT, and a deeper one or a network may make use of more. */
  #compareFeatures(pair: LearnerChoice[]): void {
    if (!this.#selected) return;
    const narrow = new Pool(this.#bench, this.#selected);
    const models = pair.map((choice) => this.#try(choice, narrow.features, narrow));
    const [withAll, withSelected] = [this.#pool, narrow].map((pool) => pool.standing(this.#plan)?.auc.value);
    if (!models[0] || withSelected === undefined || withAll === undefined) return;
    const { metric } = this.#bench;
    if (metric.direction * (withAll - withSelected) <= TOLERANCE * (metric.direction > 0 ? 1 : withAll))
      [this.#pool, this.#selected] = [narrow, undefined];
    else if (models[1]) this.#pool.add(models[1]);
    this.#announce({}, true);
  }

  /** Mostly it varies a member, drawn by its weight, and otherwise the best BDT or network. */
  #tryVariation(): boolean {
    const { ensemble, members, features } = this.#pool;
    if (!ensemble || this.#tried - this.#lastGain >= PATIENCE || this.#variationsLeft-- <= 0) return false;
    const random = randomStream(this.context.seed, 'variation', this.#tried);
    const member = members[bisectRight(cumsum(ensemble.weights.values()), random())];
    const isVaried = random() < 0.6 && member && member.design.learner !== 'logistic';
    const parent = (isVaried && member) || this.#pool.best(random() < 0.5 ? 'bdt' : 'mlp');
    const before = this.#tried;
    if (parent) {
      const choice = variationOf(parent.design, this.#size, this.#budget, random);
      const other = choice.learner !== 'bdt' && random() < 0.25 && this.#selected;
      const own = parent.design.features;
      this.#try(choice, other ? (own === features ? other : features) : own, this.#pool, true);
    }
    return this.#tried > before;
  }

  #hasTimeFor(choice: LearnerChoice): boolean {
    if (this.#tried === 0) return true;
    const allowed = this.#left / this.#plan.judgedFolds;
    const { learner, settings } = resolveChoice(choice);
    // What cannot be cut short must fit with room to spare.
    if (!ROUNDS_SETTING[learner.name]) return 10 * learner.seconds(this.#size, settings as never) < allowed;
    return 0.7 * (mean(this.#seconds.get(learner.name) ?? []) ?? 0) < allowed;
  }

  /** Gives the model, if there was time for it and it was fitted on every judged fold. */
  #try(
    choice: LearnerChoice,
    features = this.#pool.features,
    pool = this.#pool,
    races = false,
  ): Model | null {
    if (this.#tried >= this.input.trials || !this.#hasTimeFor(choice)) return null;
    const { learner } = choice;
    const model: Model = {
      index: this.#tried++,
      design: { kind: 'learner', learner, settings: { ...choice.settings, ...this.input.shared }, features },
      fits: [],
      margins: this.#bench.emptyMargins(),
      loss: Infinity,
    };
    let isWhole = false;
    try {
      isWhole = this.#fitJudgedFolds(model, races);
    } catch (error) {
      // A network may diverge, and the others need not be lost for that.
      if (!(error instanceof InputError) || model.index === 0) throw error;
    }
    const hasChanged = isWhole && pool.add(model) && pool === this.#pool;
    if (hasChanged) this.#lastGain = this.#tried;
    const auc = isWhole ? this.#bench.metric.value(this.#bench.ranked(model.margins)) : null;
    const { settings } = model.design;
    this.#announce({ tried: { learner, settings, features: features.length, auc } }, hasChanged);
    return isWhole ? model : null;
  }

  #fitJudgedFolds(model: Model, races: boolean): boolean {
    const { judgedFolds } = this.#plan;
    const { learner, settings } = model.design;
    const isFirst = model.index === 0;
    for (let fold = 0; fold < judgedFolds; fold++) {
      const allowed =
        fold > 0 ? this.#left : (SHARES[isFirst ? 'first' : 'later'] * this.#left) / judgedFolds;
      // There must be a first model, however late.
      const fit = this.#fit(model, isFirst && fold > 0 ? Infinity : allowed);
      if (fold === 0) getOrInsert(this.#seconds, learner, () => []).push(fit.seconds);
      // With the same limit on the rounds of every fold, its design gives this model again.
      if (fit.cutShortAt && fold > 0) return false;
      if (fit.cutShortAt) settings[ROUNDS_SETTING[learner] as string] = fit.cutShortAt;
      model.fits.push(fit);
      model.loss = this.#bench.lossUpTo(fold, model.margins);
      // This is the median stopping rule (Golovin and others, 2017).
      const rivals = getOrInsert(this.#losses, `${learner} ${fold}`, () => []);
      const isBehind = rivals.length >= MIN_RIVALS && model.loss > (median(rivals) ?? Infinity);
      rivals.push(model.loss);
      if (races && isBehind && fold < Math.min(RACED_FOLDS, judgedFolds - 1)) return false;
    }
    return true;
  }

  /** Fits a member on one more fold, and says whether there was time to. */
  #extend(): boolean {
    const member = this.#pool.memberToExtend(this.#plan.folds, this.#left);
    if (!member) return false;
    const fit = this.#fit(member, this.#left);
    if (fit.cutShortAt) return false;
    member.fits.push(fit);
    this.#announce({}, true);
    return true;
  }

  #fit(model: Model, seconds: number): Fit {
    const message = `Model ${model.index + 1} (${model.design.learner}), fold ${model.fits.length + 1}`;
    const report = (): void => this.context.report({ fraction: this.#fraction, message });
    return this.#bench.fit(model, model.fits.length, now() + seconds, report);
  }

  get #fraction(): number {
    return Math.min(Math.max(this.#elapsed / this.input.seconds, (this.#tried - 1) / this.input.trials), 1);
  }

  #announce(news: Pick<PortfolioPoint, 'tried'>, hasChanged: boolean): void {
    for (const { index, fits } of this.#pool.members)
      for (const [fold, fit] of fits.entries()) {
        if (!this.#kept.has(fit)) this.context.keep(index, fold, fit);
        this.#kept.add(fit);
      }
    const standing = hasChanged ? this.#pool.standing(this.#plan) : undefined;
    const point = { seconds: this.#elapsed, ...news, standing };
    this.points.push(point);
    this.context.report({ fraction: this.#fraction, point });
  }
}

/** `frame` has the physical weights. */
export function searchPortfolio(
  frame: Frame,
  input: PortfolioInput,
  context: SearchContext,
): PortfolioPoint[] {
  const search = new Search(frame, input, context);
  search.run();
  return search.points;
}
