import { minIndex } from 'd3';
import type { Evaluation } from '../../src-main/contract/evaluation.ts';
import { marginOf, ROUND_SCORES } from '../../src-main/contract/performance.ts';
import { models } from './models.svelte.ts';
import { lasting, Query } from './query.svelte.ts';
import { nameOrNull, remembered } from './remembered.svelte.ts';
import { session } from './session.svelte.ts';

const BALANCED_CUT = 0.5;
const ROUND_MARGINS = ROUND_SCORES.map(marginOf);

const nearestRound = (margin: number): number => {
  const finite = Math.max(Math.min(margin, 1e3), -1e3);
  return minIndex(ROUND_MARGINS, (round) => Math.abs(round - finite));
};

export const editEvaluation = (change: Partial<Evaluation>): Promise<void> =>
  session.edit(({ evaluation }) => ({ evaluation: { ...evaluation, ...change } }));

const shown = remembered('cut', { signal: nameOrNull });

/** The focused model's cut on the score. */
class Cut {
  #dragged = $state<number | null>(null);

  /** The signal hypothesis on show, where there are several. */
  get signal(): string | undefined {
    return shown.signal ?? undefined;
  }

  set signal(name: string) {
    shown.signal = name;
  }

  readonly choice = lasting(
    () =>
      new Query(
        'chosenCut',
        () => (models.focused ? { id: models.focused.id } : null),
        () => session.analysis.evaluation,
      ),
  );

  readonly score = $derived(this.scoreFor(this.signal));

  /** For what takes a while to follow the cut: it ignores a drag, and is null while the engine is choosing. */
  readonly settled = $derived(this.choice.loading ? null : this.#chosenFor(this.signal));

  scoreFor(signal: string | undefined): number {
    return this.#dragged ?? this.#chosenFor(signal);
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
      await editEvaluation({ workingPoint: { kind: 'score', score } });
    } finally {
      if (this.#dragged === score) this.#dragged = null;
    }
  }

  /** A typed score moves to the nearest one at which the results are exact. */
  set(score: number): Promise<void> {
    this.dragTo(marginOf(score));
    return this.release();
  }

  #chosenFor(signal: string | undefined): number {
    const { workingPoint } = session.analysis.evaluation;
    if (workingPoint.kind === 'score') return workingPoint.score;
    const chosen = this.choice.value;
    return chosen?.bySignal.find(({ name }) => name === signal)?.score ?? chosen?.score ?? BALANCED_CUT;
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
  review.loading ? 0 : (review.value ?? []).filter(({ handled }) => !handled).length;
