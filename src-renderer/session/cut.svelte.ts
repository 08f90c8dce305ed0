import { group, minIndex } from 'd3';
import { cutByHand, shownSignal, withCutAt } from '../../src-main/contract/evaluation.ts';
import type { Evaluation } from '../../src-main/contract/analysis.ts';
import { marginOf, ROUND_SCORES } from '../../src-main/statistics/scores.ts';
import { hypotheses } from '../../src-main/statistics/yields.ts';
import { counted } from '../../src-main/contract/wording.ts';
import { models } from './models.svelte.ts';
import { lasting, Query } from './query.svelte.ts';
import { session } from './session.svelte.ts';

const BALANCED_CUT = 0.5;
const ROUND_MARGINS = ROUND_SCORES.map(marginOf);

const nearestRound = (margin: number): number => {
  const finite = Math.max(Math.min(margin, 1e3), -1e3);
  return minIndex(ROUND_MARGINS, (round) => Math.abs(round - finite));
};

export const editEvaluation = (
  change: Partial<Evaluation> | ((now: Evaluation) => Partial<Evaluation>),
): Promise<void> =>
  session.edit(({ evaluation }) => ({
    evaluation: { ...evaluation, ...(typeof change === 'function' ? change(evaluation) : change) },
  }));

/** The focused model's cut on the score. */
class Cut {
  #dragged = $state<number | null>(null);

  /** The focused model's signal hypotheses. */
  readonly signals = $derived(
    models.classifier ? hypotheses(models.classifier.result.train.cuts, session.analysis.evaluation) : [],
  );

  /** The name of the one on show. */
  readonly signal = $derived(
    this.signals.length > 0 ? shownSignal(this.signals, session.analysis.evaluation).name : '',
  );

  readonly choice = lasting(
    () =>
      new Query(
        'chosenCut',
        () => (models.classifier ? { id: models.classifier.id } : null),
        () => session.analysis.evaluation,
      ),
  );

  readonly score = $derived(this.scoreFor(this.signal));

  /** For what takes a while to follow the cut: it ignores a drag, and is null until the engine has chosen. */
  readonly settled = $derived(this.choice.loading || this.choice.error ? null : this.#chosenFor(this.signal));

  /** Likewise the loosest of all the signals' cuts. */
  readonly loosest = $derived(
    this.settled === null
      ? null
      : Math.min(this.settled, ...this.signals.map(({ name }) => this.#chosenFor(name))),
  );

  scoreFor(signal: string): number {
    return (signal === this.signal ? this.#dragged : null) ?? this.#chosenFor(signal);
  }

  dragTo(margin: number): void {
    this.#dragged = ROUND_SCORES[nearestRound(margin)];
  }

  nudge(steps: number): void {
    const index = nearestRound(marginOf(this.score)) - steps;
    this.#dragged = ROUND_SCORES[Math.max(Math.min(index, ROUND_SCORES.length - 1), 0)];
  }

  /** Ends a drag as one undoable edit. */
  async release(): Promise<void> {
    const score = this.#dragged;
    if (score === null) return;
    try {
      const { signals, signal } = this;
      await session.edit(({ evaluation }) => ({ evaluation: withCutAt(evaluation, signals, signal, score) }));
    } finally {
      if (this.#dragged === score) this.#dragged = null;
    }
  }

  /** A typed score moves to the nearest one at which the results are exact. */
  set(score: number): Promise<void> {
    this.dragTo(marginOf(score));
    return this.release();
  }

  #chosenFor(signal: string): number {
    const chosen = this.choice.latest;
    return (
      cutByHand(session.analysis.evaluation, signal) ??
      chosen?.bySignal.find(({ name }) => name === signal)?.score ??
      chosen?.score ??
      BALANCED_CUT
    );
  }
}

export const cut = new Cut();

/** The automatic review of the focused model. */
export const review = lasting(
  () =>
    new Query(
      'review',
      () => (models.focused && cut.settled !== null ? { id: models.focused.id, cut: cut.settled } : null),
      () => session.analysis,
    ),
);

/** Of the focused model. It is 0 while the review is catching up, as the last answer may be about another. */
export const openFindings = (): number =>
  review.loading ? 0 : (review.value?.findings ?? []).filter(({ handled }) => !handled).length;

/** Stands for a count of 0, so that checks that did not run never read as passed. */
export function noOpenFindings(): string {
  const skipped = group(review.value?.notRun ?? [], ({ check }) => check).size;
  return `No open findings${skipped > 0 ? `, ${counted(skipped, 'check')} not run` : ''}`;
}
