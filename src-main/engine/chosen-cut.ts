import { InputError } from '../contract/errors.ts';
import { hasPhysicalYields } from '../contract/evaluation.ts';
import type { ChosenCut } from '../contract/models.ts';
import type { CutTable } from '../contract/performance.ts';
import { isOutOfFold, type TrainResult } from '../contract/runs/train.ts';
import {
  bestCut,
  cutForEfficiency,
  FEWEST_EFFECTIVE_EVENTS,
  fewestInTraining,
  type Hypothesis,
  hypotheses,
} from '../contract/significance.ts';
import type { Engine } from './engine.ts';

const BALANCED_CUT = 0.5;

/** Out-of-fold scores where the model can be refitted, as a model flatters the events that it was trained on. */
async function tableToChooseOn(
  { runs }: Engine,
  id: string,
  result: TrainResult,
): Promise<[CutTable, string]> {
  if (isOutOfFold(result)) return [result.train.cuts, 'out-of-fold training scores'];
  const model = result.retrained?.from ?? id;
  try {
    if (runs.record(model).kind === 'train') {
      const { result: validation } = await runs.complete('crossValidate', { model });
      return [validation.outOfFold.cuts, 'out-of-fold training scores'];
    }
  } catch (error) {
    // Too few events to make folds of.
    if (!(error instanceof InputError)) throw error;
  }
  return [result.train.cuts, 'the training scores'];
}

export async function chosenCut(engine: Engine, id: string, result: TrainResult): Promise<ChosenCut> {
  const { evaluation } = engine.session.analysis;
  const { workingPoint, systematic } = evaluation;
  const choose = (table: CutTable, reason: string, cutOf: (hypothesis: Hypothesis) => number): ChosenCut => {
    const bySignal = hypotheses(table, evaluation).map((hypothesis) => ({
      name: hypothesis.name,
      score: cutOf(hypothesis),
    }));
    return { score: bySignal[0].score, bySignal, reason };
  };

  if (workingPoint.kind === 'score') return choose(result.train.cuts, 'As set.', () => workingPoint.score);
  if (
    workingPoint.kind === 'auto' &&
    !hasPhysicalYields({ ...engine.runs.record(id).analysis, evaluation })
  ) {
    return choose(result.train.cuts, 'Where the balanced classes meet.', () => BALANCED_CUT);
  }
  const [table, source] = await tableToChooseOn(engine, id, result);
  if (workingPoint.kind === 'efficiency') {
    const reason = `A signal efficiency of ${workingPoint.efficiency} on ${source}.`;
    return choose(table, reason, (hypothesis) =>
      cutForEfficiency(table, hypothesis, workingPoint.efficiency),
    );
  }
  const reason = `The best significance on ${source} that rests on at least ${FEWEST_EFFECTIVE_EVENTS} effective background events, or else ${BALANCED_CUT}.`;
  const fewest = fewestInTraining({ ...result, train: { ...result.train, cuts: table } });
  return choose(
    table,
    reason,
    (hypothesis) => bestCut(table, hypothesis, systematic, fewest) ?? BALANCED_CUT,
  );
}
