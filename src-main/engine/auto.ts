import { difference, greatest } from 'd3-array';
import { type Analysis, chosenFeatures } from '../contract/analysis.ts';
import { type AutoAccount, type AutoState, type AutoStep, NO_AUTO } from '../contract/auto.ts';
import { CancelledError, InputError, toFailure } from '../contract/errors.ts';
import type { OptionsOf, PointOf, ResultOf, RunName } from '../contract/runs/index.ts';
import { bestTrial, declaredSpace } from '../contract/runs/tune.ts';
import type { SettingValues } from '../contract/settings.ts';
import { counted, listed } from '../contract/wording.ts';
import { trainingEstimates } from '../learners/estimate.ts';
import { findLearner } from '../learners/index.ts';
import type { Workbench } from './chosen-cut.ts';
import { printPairs } from './flags/flag.ts';
import { withLearner } from './models.ts';
import type { JobQueue } from './queue.ts';
import type { RunRecord } from './run-record.ts';

/** In order of promise. They differ enough in kind that one of them suits most tables. */
const CONTENDERS = ['bdt', 'mlp', 'logistic', 'svm', 'forest', 'knn'];
/** The shares of the budget by which the first stages end, and the most that the last fit may take. */
const SHARES = { selection: 0.35, comparison: 0.6, check: 0.7, lastFit: 0.35 };
const MAX_TRIALS = 40;
/** With very many events, fewer and bolder trees are all that the budget allows. */
const SHORTER_BOOSTING = [
  { trees: 1000, rate: 0.08 },
  { trees: 400, rate: 0.15 },
  { trees: 150, rate: 0.3 },
  { trees: 60, rate: 0.5 },
];
/** The AUC that the chosen learner may lose to a smaller set of features. */
const TOLERANCE = 0.001;

type Services = Workbench & { queue: JobQueue };

interface Contender {
  learner: string;
  auc: number;
  /** One fit on all the training events. */
  seconds: number;
}

const spelt = (settings: SettingValues): string => printPairs(settings).join(' ');

/** It tells whether two analyses have the same events, features, learner and settings. */
const trainingId = ({ runs }: Workbench): string => runs.idOf('train', {}) ?? '';

/** One press of the Auto button. Each step is an ordinary run, and each choice an ordinary edit. */
class Attempt {
  readonly account: AutoAccount;
  /** It is set when its session is replaced. */
  isAbandoned = false;
  readonly #started = performance.now();
  /** What the user has left unticked stays out. */
  readonly #ticked: Analysis['chosen'];
  #rows = 0;
  #winner: Contender | undefined;

  constructor(
    private readonly engine: Services,
    private readonly budget: number,
    private readonly onChange: () => void,
  ) {
    this.account = { steps: [], model: null, failure: null, left: trainingId(engine) };
    this.#ticked = engine.session.analysis.chosen;
  }

  async run(): Promise<RunRecord> {
    const { queue, data, session, runs } = this.engine;
    const prepare = { title: 'Preparing events', lane: 'long' } as const;
    this.#rows = (
      await queue.submit(prepare, (job) => data.frame(session.analysis, 'train', { columns: [] }, job))
    ).rowCount;
    await this.#step('Select features', () => this.#select());
    await this.#step('Compare learners', () => this.#compare());
    await this.#step('Tune', () => this.#tune());
    await this.#step('Train', async () => {
      const model = this.#start('train', { learner: session.analysis.learner });
      await model.result;
      this.account.model = model.id;
      this.#say(
        `Trained on all ${this.#rows} training events, ${this.#elapsed.toFixed(0)} s after the start.`,
      );
    });
    return runs.record(this.account.left);
  }

  get #elapsed(): number {
    return (performance.now() - this.#started) / 1000;
  }

  /** Few events need more folds for a steady score, and can afford them. */
  get #folds(): number {
    return this.#rows < 5000 ? 5 : 3;
  }

  async #step(title: string, decide: () => Promise<void>): Promise<void> {
    const step: AutoStep = { title, outcome: '', done: false, runs: [] };
    this.account.steps.push(step);
    this.onChange();
    await decide();
    step.done = true;
    this.onChange();
  }

  /** Each edit is told as it is made, so that the account is whole wherever it stops. */
  #say(sentence: string): void {
    const step = this.account.steps[this.account.steps.length - 1];
    step.outcome = `${step.outcome} ${sentence}`.trimStart();
    this.onChange();
  }

  /** What it has found so far holds only for the analysis that it was found on. */
  #requireUndisturbed(): void {
    if (this.isAbandoned) throw new CancelledError();
    if (trainingId(this.engine) !== this.account.left)
      throw new InputError('Auto stopped, as the analysis was changed while it ran.');
  }

  #start<K extends RunName>(kind: K, options: OptionsOf<K>): RunRecord<K> {
    this.#requireUndisturbed();
    const run = this.engine.runs.start(kind, options);
    this.account.steps.at(-1)?.runs.push(run.id);
    return run;
  }

  async #edit(edit: (analysis: Analysis) => Analysis): Promise<void> {
    await this.engine.session.change((analysis) => {
      this.#requireUndisturbed();
      return edit(analysis);
    });
    this.account.left = trainingId(this.engine);
  }

  /**
   * Runs until the deadline, in seconds from the start. The result is null if that came first, or if these events
   * do not allow the run. If nothing can be trained on them, the last step says why.
   */
  async #within<K extends RunName>(
    deadline: number,
    kind: K,
    options: OptionsOf<K>,
  ): Promise<{ result: ResultOf<K> | null; points: PointOf<K>[] }> {
    const { id, result, points } = this.#start(kind, options);
    let isLate = false;
    const timer = setTimeout(
      () => {
        isLate = true;
        this.engine.queue.cancel(id);
      },
      1000 * Math.max(deadline - this.#elapsed, 0),
    );
    try {
      return { result: await result, points };
    } catch (error) {
      if (error instanceof InputError || (isLate && error instanceof CancelledError))
        return { result: null, points };
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  #choose(chosen: Analysis['chosen']): Promise<void> {
    return this.#edit((analysis) => ({ ...analysis, chosen }));
  }

  async #select(): Promise<void> {
    const { analysis } = this.engine.session;
    const ticked = chosenFeatures(analysis);
    const without = [...difference(analysis.features, ticked)];
    const all = counted(ticked.length, this.#ticked ? 'ticked feature' : 'feature');
    const { result } = await this.#within(SHARES.selection * this.budget, 'select', {
      selector: 'auto',
      without: without.length > 0 ? without : undefined,
    });
    if (!result) return this.#say(`Selection had too little time or too few events, so all ${all} are kept.`);
    const kept = result.selected.length || ticked.length;
    if (kept < ticked.length) await this.#choose(result.selected);
    this.#say(`Kept ${kept} of ${all}.`);
  }

  #estimate(learner: string, analysis = this.engine.session.analysis): number {
    const estimates = trainingEstimates(
      { rows: this.#rows, features: chosenFeatures(analysis).length },
      analysis.settings,
    );
    return estimates.find((estimate) => estimate.learner === learner)?.seconds ?? 0;
  }

  /** Undefined if it would not, or did not, finish in time. */
  async #crossValidate(
    learner: string,
    deadline: number,
    features?: string[],
  ): Promise<Contender | undefined> {
    const [before, folds] = [this.#elapsed, this.#folds];
    const { analysis } = this.engine.session;
    const estimate = this.#estimate(learner, { ...analysis, chosen: features ?? analysis.chosen });
    if (before + (folds - 1) * estimate > deadline) return undefined;
    const { result } = await this.#within(deadline, 'crossValidate', { learner, folds, features });
    return result
      ? { learner, auc: result.auc.mean, seconds: (this.#elapsed - before) / (folds - 1) }
      : undefined;
  }

  async #shortenBoosting(): Promise<void> {
    const { analysis } = this.engine.session;
    const secondsWith = (settings: SettingValues): number =>
      this.#estimate('bdt', withLearner(analysis, 'bdt', settings));
    const [present, allowed] = [secondsWith({}), SHARES.lastFit * this.budget];
    if (present <= allowed) return;
    const shorter =
      SHORTER_BOOSTING.find((settings) => secondsWith(settings) <= allowed) ??
      SHORTER_BOOSTING[SHORTER_BOOSTING.length - 1];
    if (secondsWith(shorter) >= present) return;
    await this.#edit((today) => ({ ...withLearner(today, 'bdt', shorter), learner: today.learner }));
    this.#say(`Set ${spelt(shorter)} for bdt, as a longer fit would overrun the budget.`);
  }

  async #compare(): Promise<void> {
    await this.#shortenBoosting();
    const contenders: Contender[] = [];
    for (const learner of CONTENDERS) {
      const contender = await this.#crossValidate(learner, SHARES.comparison * this.budget);
      if (contender) contenders.push(contender);
      // Without the first as a yardstick, a quicker learner would win unopposed.
      if (contenders.length === 0) break;
    }
    this.#winner = greatest(contenders, ({ auc }) => auc);
    const chosen = this.#winner?.learner ?? CONTENDERS[0];
    await this.#edit((analysis) => withLearner(analysis, chosen, {}));
    if (!this.#winner)
      return this.#say(`There was too little time or too few events to compare, so ${chosen} is used.`);
    const scores = contenders.map(({ learner, auc }) => `${learner} ${auc.toFixed(4)}`).join(', ');
    this.#say(`Chose ${chosen} by cross-validated AUC: ${scores}.`);
    const unscored = CONTENDERS.filter((name) => !contenders.some(({ learner }) => learner === name));
    if (unscored.length > 0)
      this.#say(`There was too little time or too few events for ${listed(unscored)}.`);
    await this.#checkSelection(this.#winner);
  }

  /** The features were selected with a quick BDT, and the chosen learner may make use of more. */
  async #checkSelection({ learner, auc }: Contender): Promise<void> {
    const { analysis } = this.engine.session;
    const ticked = chosenFeatures({ ...analysis, chosen: this.#ticked });
    if (ticked.length === chosenFeatures(analysis).length) return;
    const withAll = await this.#crossValidate(learner, SHARES.check * this.budget, ticked);
    if (!withAll || withAll.auc <= auc + TOLERANCE) return;
    this.#winner = withAll;
    await this.#choose(this.#ticked);
    this.#say(
      `It reaches ${withAll.auc.toFixed(4)} with all ${ticked.length} features, so they are kept after all.`,
    );
  }

  async #tune(): Promise<void> {
    if (!this.#winner) return this.#say('There was nothing to tune against.');
    const { learner, auc, seconds } = this.#winner;
    const over = declaredSpace(findLearner(learner).settings);
    if (Object.keys(over).length === 0) return this.#say(`${learner} has nothing to tune.`);
    // The winning settings may be slower to fit than the defaults were.
    const deadline = 0.95 * this.budget - 3 * seconds;
    if (this.#elapsed + this.#folds * seconds > deadline) return this.#say('There was no time to tune.');
    const { result, points } = await this.#within(deadline, 'tune', {
      learner,
      over,
      folds: this.#folds,
      trials: MAX_TRIALS,
    });
    const trials = result?.trials ?? points;
    if (!result) this.#say(`The search stopped after ${trials.length} of ${MAX_TRIALS} trials.`);
    const best = bestTrial(trials);
    if (!best || best.auc <= auc)
      return this.#say(`None of ${trials.length} trials beat the present settings.`);
    await this.#edit((analysis) => withLearner(analysis, learner, best.settings));
    this.#say(
      `The best of ${trials.length} trials reached ${best.auc.toFixed(4)}, with ${spelt(best.settings)}.`,
    );
  }
}

/** Goes from loaded samples to a trained model within a time budget. */
export class Auto {
  #ended: AutoAccount[] = [];
  #attempt: Attempt | undefined;

  constructor(
    private readonly engine: Services,
    private readonly onChange: () => void,
  ) {}

  get state(): AutoState {
    const account = this.#attempt?.account ?? this.#ended.at(-1);
    if (!account) return NO_AUTO;
    const { left, ...told } = account;
    const running = this.#attempt !== undefined;
    return { ...told, running, stale: !running && left !== trainingId(this.engine) };
  }

  /** Oldest first, and as a session stores them: one that is under way will not go on when that is opened. */
  get accounts(): AutoAccount[] {
    if (!this.#attempt) return this.#ended;
    return [
      ...this.#ended,
      { ...structuredClone(this.#attempt.account), failure: toFailure(new CancelledError()) },
    ];
  }

  /** For another session. */
  replaceAll(accounts: AutoAccount[]): void {
    if (this.#attempt) this.#attempt.isAbandoned = true;
    this.#attempt = undefined;
    this.#ended = accounts;
  }

  /** How Auto came to that model, or to the one of which it is a retraining. Empty if it did not. */
  stepsTo(id: string): AutoStep[] {
    const { kind, used } = this.engine.runs.record(id);
    if (kind === 'retrain') return this.stepsTo(used[0].id);
    return this.#ended.findLast(({ model }) => model === id)?.steps ?? [];
  }

  async run(seconds: number): Promise<RunRecord> {
    await this.engine.session.settled();
    if (this.#attempt) throw new InputError('Auto is already running.');
    const attempt = (this.#attempt = new Attempt(this.engine, seconds, this.onChange));
    this.onChange();
    try {
      return await attempt.run();
    } catch (error) {
      attempt.account.failure = toFailure(error);
      throw error;
    } finally {
      if (this.#attempt === attempt) {
        this.#attempt = undefined;
        this.#ended = [...this.#ended, attempt.account];
        this.onChange();
      }
    }
  }
}
