import { greatest } from 'd3-array';
import { CancelledError, InputError } from '../contract/errors.ts';
import type { AutoState, AutoStep } from '../contract/models.ts';
import type { OptionsOf, ResultOf, RunName } from '../contract/runs/index.ts';
import { learnerChoice } from '../contract/runs/train.ts';
import { bestTrial, type Trial } from '../contract/runs/tune.ts';
import { searchedSettings } from '../contract/settings.ts';
import { trainingEstimates } from '../learners/estimate.ts';
import { findLearner } from '../learners/index.ts';
import type { Engine } from './engine.ts';
import { useLearner } from './models.ts';
import type { RunRecord } from './run-record.ts';

/** In order of promise. They differ enough in kind that one of them suits most tables. */
const CONTENDERS = ['bdt', 'mlp', 'logistic', 'svm', 'forest', 'knn'];
/** The shares of the budget by which selection and comparison end, and the most that the last fit may take. */
const SHARES = { selection: 0.35, comparison: 0.65, lastFit: 0.35 };
const MOST_TRIALS = 40;
/** Few events need more folds for a steady score, and can afford them. */
const foldsFor = (rows: number): number => (rows < 5000 ? 5 : 3);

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
    let winner: Contender | undefined;
    await this.#step('Compare learners', async () => {
      const contenders = await this.#compare();
      winner = greatest(contenders, ({ auc }) => auc);
      const learner = winner?.learner ?? CONTENDERS[0];
      await useLearner(this.engine, learner, learnerChoice(session.analysis, learner).settings);
      const scores = contenders
        .map((contender) => `${contender.learner} ${contender.auc.toFixed(4)}`)
        .join(', ');
      return winner
        ? `Chose ${learner} by cross-validated AUC: ${scores}.`
        : `There was no time to compare, so ${learner} is used.`;
    });
    await this.#step('Tune', async () => (winner ? this.#tune(winner) : 'There was no time to tune.'));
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

  async #step(title: string, decide: () => Promise<string>): Promise<void> {
    const step: AutoStep = { title, outcome: null, runs: [] };
    this.steps.push(step);
    this.onChange();
    step.outcome = await decide();
    this.onChange();
  }

  /** Runs until the deadline, in seconds from the start. The result is null if that came first. */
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
      1000 * (deadline - this.#elapsed),
    );
    try {
      return { result: (await result) as ResultOf<K>, points };
    } catch (error) {
      if (isLate && error instanceof CancelledError) return { result: null, points };
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #select(): Promise<string> {
    const { session } = this.engine;
    const count = session.analysis.features.length;
    const { result } = await this.#within(SHARES.selection * this.budget, 'select', {
      selector: 'auto',
    }).catch(skipOnBadInput);
    const chosen = result && result.selected.length > 0 ? result.selected : null;
    await session.change((analysis) => ({ ...analysis, chosen }));
    return chosen
      ? `Kept ${chosen.length} of ${count} features.`
      : `Selection had too little time or too few events, so all ${count} features are kept.`;
  }

  #estimate(learner: string): number {
    const { chosen, features, settings } = this.engine.session.analysis;
    const estimates = trainingEstimates(
      { rows: this.#rows, features: (chosen ?? features).length },
      settings,
    );
    return estimates.find((estimate) => estimate.learner === learner)?.seconds ?? 0;
  }

  /** With very many events, fewer and bolder trees are all that the budget allows. */
  async #shortenBoosting(): Promise<void> {
    const { settings } = learnerChoice(this.engine.session.analysis, 'bdt');
    for (const [trees, rate] of [
      [1000, 0.08],
      [400, 0.15],
      [150, 0.3],
      [60, 0.5],
    ]) {
      if (this.#estimate('bdt') <= SHARES.lastFit * this.budget) return;
      await useLearner(this.engine, 'bdt', { ...settings, trees, rate });
    }
  }

  async #compare(): Promise<Contender[]> {
    await this.#shortenBoosting();
    const deadline = SHARES.comparison * this.budget;
    const folds = foldsFor(this.#rows);
    const contenders: Contender[] = [];
    for (const learner of CONTENDERS) {
      const before = this.#elapsed;
      if (before + (folds - 1) * this.#estimate(learner) > deadline) {
        // Without the first as a yardstick, a quicker learner would win unopposed.
        if (contenders.length === 0) break;
        continue;
      }
      const { result } = await this.#within(deadline, 'crossValidate', { learner, folds }).catch(
        skipOnBadInput,
      );
      if (result)
        contenders.push({ learner, auc: result.auc.mean, seconds: (this.#elapsed - before) / (folds - 1) });
    }
    return contenders;
  }

  async #tune({ learner, auc, seconds }: Contender): Promise<string> {
    const folds = foldsFor(this.#rows);
    // The winning settings may be slower to fit than the defaults were.
    const deadline = 0.95 * this.budget - 3 * seconds;
    if (searchedSettings(findLearner(learner).settings).length === 0)
      return `${learner} has nothing to tune.`;
    if (this.#elapsed + folds * seconds > deadline) return 'There was no time to tune.';
    const { result, points } = await this.#within(deadline, 'tune', {
      learner,
      folds,
      trials: MOST_TRIALS,
    }).catch(skipOnBadInput);
    const trials = result?.trials ?? (points as Trial[]);
    const best = bestTrial(trials);
    if (!best || best.auc <= auc) return `None of ${trials.length} trials beat the present settings.`;
    await useLearner(this.engine, learner, {
      ...learnerChoice(this.engine.session.analysis, learner).settings,
      ...best.settings,
    });
    const settings = Object.entries(best.settings).map(([name, value]) => `${name}=${value}`);
    return `The best of ${trials.length} trials reached ${best.auc.toFixed(4)}, with ${settings.join(' ')}.`;
  }
}

/** A step that these events do not allow is passed over. If nothing can be trained, the last step says why. */
function skipOnBadInput(error: unknown): { result: null; points: unknown[] } {
  if (error instanceof InputError) return { result: null, points: [] };
  throw error;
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
