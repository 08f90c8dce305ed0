import { cutIndex, efficiencyAt } from '../statistics/cuts.ts';
import { InputError } from '../contract/errors.ts';
import { cutByHand, hasPhysicalYields, shownSignal } from '../contract/evaluation.ts';
import type { Evaluation } from '../contract/analysis.ts';
import type { ChosenCut } from '../contract/models.ts';
import type { CutTable } from '../contract/performance.ts';
import { isOutOfFold, type TrainResult } from '../contract/runs/train.ts';
import {
  bestCut,
  cutForEfficiency,
  hypotheses,
  type Hypothesis,
  MIN_EFFECTIVE_EVENTS,
  minEventsInTraining,
} from '../statistics/significance.ts';
import { listed } from '../contract/wording.ts';
import type { DataService } from './data/service.ts';
import { canRefit } from './run-record.ts';
import type { Runs } from './runs.ts';
import type { Session } from './session.ts';

/** Today's analysis, its events, and the runs that have been ordered on it and before it. */
export interface Workbench {
  session: Session;
  data: DataService;
  runs: Runs;
}

const BALANCED_CUT = 0.5;
export const OUT_OF_FOLD = 'out-of-fold training scores';

/** Out-of-fold scores where the model can be refitted, as a model flatters the events that it was trained on. */
export async function tableToChooseOn(
  { runs }: Workbench,
  id: string,
  result: TrainResult,
): Promise<[CutTable, string]> {
  if (isOutOfFold(result)) return [result.train.cuts, OUT_OF_FOLD];
  if (result.outOfFoldCuts) return [result.outOfFoldCuts, OUT_OF_FOLD];
  try {
    if (canRefit(runs.record(id))) {
      const { result: validation } = await runs.complete('crossValidate', {
        model: result.retrained?.from ?? id,
      });
      return [validation.outOfFold.cuts, OUT_OF_FOLD];
    }
  } catch (error) {
    // Too few events to make folds of.
    if (!(error instanceof InputError)) throw error;
  }
  return [result.train.cuts, 'the training scores'];
}

/**
 * The folds' models may reach scores that the model itself never gives, as when it stops earlier. It flatters its own
 * training events, so a cut that keeps less of those than of the out-of-fold ones is too tight for it.
 */
function carriedOver(
  score: number,
  [from, chosenOn]: [CutTable, Hypothesis],
  [to, own]: [CutTable, Hypothesis],
): number {
  const { value } = efficiencyAt(chosenOn.signal, cutIndex(from, score));
  return Math.min(score, cutForEfficiency(to, own, value));
}

export async function chosenCut(
  engine: Workbench,
  id: string,
  amend = (evaluation: Evaluation): Evaluation => evaluation,
): Promise<ChosenCut> {
  const result = await engine.runs.classifier(id);
  const evaluation = amend(engine.session.analysis.evaluation);
  const { workingPoint, systematic } = evaluation;
  const { cuts } = result.train;
  const signals = hypotheses(cuts, evaluation);
  const byHand = signals.map(({ name }) => name).filter((name) => cutByHand(evaluation, name) !== undefined);
  const choose = (reason: string, cutOf: (signal: Hypothesis) => number): ChosenCut => {
    const bySignal = signals.map((signal) => ({
      name: signal.name,
      score: cutByHand(evaluation, signal.name) ?? cutOf(signal),
    }));
    const { name, score } = shownSignal(bySignal, evaluation);
    const isMixed = byHand.length > 0 && byHand.length < signals.length;
    return {
      signal: name,
      score,
      bySignal,
      reason: isMixed ? `${reason} Set by hand for ${listed(byHand)}.` : reason,
    };
  };

  if (byHand.length === signals.length) return choose('As set.', () => BALANCED_CUT);
  if (
    workingPoint.kind === 'auto' &&
    !hasPhysicalYields({ ...engine.runs.record(id).analysis, evaluation })
  ) {
    return choose('Where the balanced classes meet.', () => BALANCED_CUT);
  }
  const [table, source] = await tableToChooseOn(engine, id, result);
  const unseen = hypotheses(table, evaluation);
  const chooseOnTable = (reason: string, cutOf: (signal: Hypothesis) => number | null): ChosenCut =>
    choose(reason, (own) => {
      const signal = unseen.find(({ name }) => name === own.name);
      const score = signal && cutOf(signal);
      return score ? carriedOver(score, [table, signal], [cuts, own]) : BALANCED_CUT;
    });
  if (workingPoint.kind === 'efficiency') {
    return chooseOnTable(`A signal efficiency of ${workingPoint.efficiency} on ${source}.`, (signal) =>
      cutForEfficiency(table, signal, workingPoint.efficiency),
    );
  }
  const fewest = minEventsInTraining({ ...result, train: { ...result.train, cuts: table } });
  return chooseOnTable(
    `The best significance on ${source}, with the simulation's error, and if possible ${MIN_EFFECTIVE_EVENTS} effective background events behind it.`,
    (signal) => bestCut(table, signal, systematic, fewest) ?? bestCut(table, signal, systematic, 0),
  );
}

export function proposedCut(engine: Workbench, id: string): Promise<ChosenCut> {
  return chosenCut(engine, id, ({ workingPoint, ...evaluation }) => ({
    ...evaluation,
    workingPoint: workingPoint.kind === 'score' ? { kind: 'auto' } : workingPoint,
    signalCuts: {},
  }));
}
