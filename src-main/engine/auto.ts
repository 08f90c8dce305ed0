import { greatest } from 'd3-array';
import { chosenFeatures } from '../contract/analysis.ts';
import { CancelledError, InputError } from '../contract/errors.ts';
import type { AutoState, AutoStep } from '../contract/models.ts';
import type { OptionsOf, ResultOf, RunName } from '../contract/runs/index.ts';
import { learnerChoice } from '../contract/runs/train.ts';
import { bestTrial, type Trial } from '../contract/runs/tune.ts';
import { searchedSettings, type SettingValues } from '../contract/settings.ts';
import { trainingEstimates } from '../learners/estimate.ts';
import { findLearner } from '../learners/index.ts';
import type { Engine } from './engine.ts';
import { useLearner } from './models.ts';
import type { RunRecord } from './run-record.ts';

/** In order of promise. They differ enough in kind that one of them suits most tables. */
const CONTENDERS = ['bdt', 'mlp', 'logistic', 'svm', 'forest', 'knn'];
/** The shares of the budget by which the first stages end, and the most that the last fit may take. */
const SHARES = { selection: 0.35, comparison: 0.6, check: 0.7, lastFit: 0.35 };
const MOST_TRIALS = 40;
/** With very many events, fewer and bolder trees are all that the budget allows. */
const SHORTER_BOOSTING = [
  { trees: 1000, rate: 0.08 },
  { trees: 400, rate: 0.15 },
  { trees: 150, rate: 0.3 },
  { trees: 60, rate: 0.5 },
];
/** The AUC that the chosen learner may lose to a smaller set of features. */
const TOLERANCE = 0.001;

interface Contender {
  learner: string;
  auc: number;
  /** One fit on all the training events. */
  seconds: number;
}

/** One press of the Auto button. Each step is an ordinary run, and each choice an ordinary edit. */
class Attempt {
  readonly steps: AutoStep[] = [];
  readonly #started = performance.now();
  #rows = 0;
  #winner: Contender | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly budget: number,
    private readonly onChange: () => void,
  ) {}

  async run(): Promise<RunRecord> {
    const { queue, data, session, runs } = this.engine;
    const prepare = { title: 'Preparing events', lane: 'long' } as const;
    this.#rows = (
      await queue.submit(prepare, (job) => data.frame(session.analysis, 'train', [], job))
    ).rowCount;
    await this.#step('Select features', () => this.#select());
    await this.#step('Compare learners', () => this.#compare());
    await this.#step('Tune', () => this.#tune());
    const model = runs.start('train', { learner: session.analysis.learner });
    await this.#step('Train', async () => {
      this.steps.at(-1)?.runs.push(model.id);
      await model.result;
      return `Trained on all ${this.#rows} training events, ${this.#elapsed.toFixed(0)} s after the start.`;
    });
    return model;
  }

  get #elapsed(): number {
    return (performance.now() - this.#started) / 1000;
  }

  /** Few events need more folds for a steady score, and can afford them. */
  get #folds(): number {
    return this.#rows < 5000 ? 5 : 3;
  }

  async #step(title: string, decide: () => Promise<string>): Promise<void> {
    const step: AutoStep = { title, outcome: null, runs: [] };
    this.steps.push(step);
    this.onChange();
    step.outcome = await decide();
    this.onChange();
  }

  /**
   * Runs until the deadline, in seconds from the start. The result is null if that came first, or if these events
   * do not allow the run. If nothing can be trained on them, the last step says why.
   */
  async #within<K extends RunName>(
    deadline: number,
    kind: K,
    options: OptionsOf<K>,
  ): Promise<{ result: ResultOf<K> | null; points: unknown[] }> {
    const { id, result, points } = this.engine.runs.start(kind, options);
    this.steps.at(-1)?.runs.push(id);
    let isLate = false;
    const timer = setTimeout(
      () => {
        isLate = true;
        this.engine.queue.cancel(id);
      },
      1000 * Math.max(deadline - this.#elapsed, 0),
    );
    try {
      return { result: (await result) as ResultOf<K>, points };
    } catch (error) {
      if (error instanceof InputError || (isLate && error instanceof CancelledError))
        return { result: null, points };
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #choose(chosen: string[] | null): Promise<void> {
    return this.engine.session.change((analysis) => ({ ...analysis, chosen }));
  }

  #set(learner: string, settings: SettingValues): Promise<void> {
    return useLearner(this.engine, learner, {
      ...learnerChoice(this.engine.session.analysis, learner).settings,
      ...settings,
    });
  }

  async #select(): Promise<string> {
    const count = this.engine.session.analysis.features.length;
    const { result } = await this.#within(SHARES.selection * this.budget, 'select', { selector: 'auto' });
    const kept = result?.selected.length || count;
    await this.#choose(result && kept < count ? result.selected : null);
    return result
      ? `Kept ${kept} of ${count} features.`
      : `Selection had too little time or too few events, so all ${count} features are kept.`;
  }

  #estimate(learner: string): number {
    const { analysis } = this.engine.session;
    const estimates = trainingEstimates(
      { rows: this.#rows, features: chosenFeatures(analysis).length },
      analysis.settings,
    );
    return estimates.find((estimate) => estimate.learner === learner)?.seconds ?? 0;
  }

  /** Undefined if it would not, or did not, finish in time. */
  async #crossValidate(learner: string, deadline: number): Promise<Contender | undefined> {
    const [before, folds] = [this.#elapsed, this.#folds];
    if (before + (folds - 1) * this.#estimate(learner) > deadline) return undefined;
    const { result } = await this.#within(deadline, 'crossValidate', { learner, folds });
    return result
      ? { learner, auc: result.auc.mean, seconds: (this.#elapsed - before) / (folds - 1) }
      : undefined;
  }

  async #compare(): Promise<string> {
    for (const shorter of SHORTER_BOOSTING) {
      if (this.#estimate('bdt') > SHARES.lastFit * this.budget) await this.#set('bdt', shorter);
    }
    const contenders: Contender[] = [];
    for (const learner of CONTENDERS) {
      const contender = await this.#crossValidate(learner, SHARES.comparison * this.budget);
      if (contender) contenders.push(contender);
      // Without the first as a yardstick, a quicker learner would win unopposed.
      if (contenders.length === 0) break;
    }
    this.#winner = greatest(contenders, ({ auc }) => auc);
    await this.#set(this.#winner?.learner ?? CONTENDERS[0], {});
    if (!this.#winner)
      return `There was too little time or too few events to compare, so ${CONTENDERS[0]} is used.`;
    const scores = contenders.map(({ learner, auc }) => `${learner} ${auc.toFixed(4)}`).join(', ');
    return `Chose ${this.#winner.learner} by cross-validated AUC: ${scores}.${await this.#checkSelection(this.#winner)}`;
  }

  /** The features were selected with a quick BDT, and the chosen learner may make use of more. */
  async #checkSelection({ learner, auc }: Contender): Promise<string> {
    const { chosen } = this.engine.session.analysis;
    if (chosen === null) return '';
    await this.#choose(null);
    const withAll = await this.#crossValidate(learner, SHARES.check * this.budget);
    if (withAll && withAll.auc > auc + TOLERANCE) {
      this.#winner = withAll;
      return ` It reaches ${withAll.auc.toFixed(4)} with every feature, so all are kept after all.`;
    }
    await this.#choose(chosen);
    return '';
  }

  async #tune(): Promise<string> {
    if (!this.#winner) return 'There was nothing to tune against.';
    const { learner, auc, seconds } = this.#winner;
    if (searchedSettings(findLearner(learner).settings).length === 0)
      return `${learner} has nothing to tune.`;
    // The winning settings may be slower to fit than the defaults were.
    const deadline = 0.95 * this.budget - 3 * seconds;
    if (this.#elapsed + this.#folds * seconds > deadline) return 'There was no time to tune.';
    const { result, points } = await this.#within(deadline, 'tune', {
      learner,
      folds: this.#folds,
      trials: MOST_TRIALS,
    });
    const trials = result?.trials ?? (points as Trial[]);
    const best = bestTrial(trials);
    if (!best || best.auc <= auc) return `None of ${trials.length} trials beat the present settings.`;
    await this.#set(learner, best.settings);
    const settings = Object.entries(best.settings).map(([name, value]) => `${name}=${value}`);
    return `The best of ${trials.length} trials reached ${best.auc.toFixed(4)}, with ${settings.join(' ')}.`;
  }
}

/** Goes from loaded samples to a trained model within a time budget. */
export class Auto {
  state: AutoState = { running: false, steps: [] };

  constructor(
    private readonly engine: Engine,
    private readonly onChange: () => void,
  ) {}

  async run(seconds: number): Promise<RunRecord> {
    if (this.state.running) throw new InputError('Auto is already running.');
    const attempt = new Attempt(this.engine, seconds, this.onChange);
    this.state = { running: true, steps: attempt.steps };
    try {
      return await attempt.run();
    } finally {
      this.state = { running: false, steps: attempt.steps.filter(({ outcome }) => outcome !== null) };
      this.onChange();
    }
  }
}
