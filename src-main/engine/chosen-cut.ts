import { cutIndex, efficiencyAt } from '../statistics/cuts.ts';
import { InputError } from '../contract/errors.ts';
import { cutByHand, hasPhysicalYields, shownSignal } from '../contract/evaluation.ts';
import type { Evaluation } from '../contract/analysis.ts';
import type { ChosenCut } from '../contract/models.ts';
import type { CutTable } from '../contract/performance.ts';
import type { ResultOf } from '../contract/runs/index.ts';
import { isOutOfFold, type TrainResult } from '../contract/runs/train.ts';
import { MIN_EFFECTIVE_EVENTS } from '../statistics/significance.ts';
import {
  bestCut,
  cutForEfficiency,
  cutForMistag,
  minEventsInTraining,
  scanCuts,
} from '../statistics/best-cut.ts';
import { classYieldAt, hypotheses, type Hypothesis } from '../statistics/yields.ts';
import { listed } from '../contract/wording.ts';
import {
  figureTitle,
  type NamedCut,
  type WorkingPoint,
  workingPointText,
} from '../contract/working-points.ts';
import { meritOf } from '../metrics/figures.ts';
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
const AS_SET = 'As set.';
export const OUT_OF_FOLD = 'out-of-fold training scores';
export const TRAINING_SCORES = 'the training scores';

/** A model's tables of cuts as yields are counted: in the window, if there is one. */
export async function countedTables(
  { runs, session }: Workbench,
  id: string,
): Promise<ResultOf<'windowYields'>> {
  if (session.analysis.evaluation.window) return (await runs.complete('windowYields', { model: id })).result;
  const { train, test } = await runs.classifier(id);
  return { train: train.cuts, test: test?.cuts ?? null };
}

/** Out-of-fold scores where the model can be refitted, as a model flatters the events that it was trained on. */
export async function tableToChooseOn(
  engine: Workbench,
  id: string,
  result: TrainResult,
): Promise<[CutTable, string]> {
  const { runs, session } = engine;
  const { train } = await countedTables(engine, id);
  const inWindow = session.analysis.evaluation.window ? true : undefined;
  if (isOutOfFold(result)) return [train, OUT_OF_FOLD];
  if (result.outOfFoldCuts && !inWindow) return [result.outOfFoldCuts, OUT_OF_FOLD];
  try {
    if (canRefit(runs.record(id))) {
      const model = result.retrained?.from ?? id;
      const { result: validation } = await runs.complete('crossValidate', { model, inWindow });
      const table = validation.inWindow ?? validation.outOfFold?.cuts;
      if (table) return [table, OUT_OF_FOLD];
    }
  } catch (error) {
    // Too few events to make folds of.
    if (!(error instanceof InputError)) throw error;
  }
  return [train, TRAINING_SCORES];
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

/** How a working point turns into a cut for each signal. */
interface Rule {
  reason: string;
  cutOf(signal: string): number;
  scanOf?(signal: string): ChosenCut['scan'];
}

const fixedAt = (score: number, reason: string): Rule => ({ reason, cutOf: () => score });

function requireMistag(table: CutTable, signal: Hypothesis, rate: number): number {
  const { effective } = classYieldAt(signal, 'background', table.margins.length - 1);
  if (rate * effective < 1)
    throw new InputError(
      `A mistag rate of ${rate} is less than one of the ${Math.round(effective)} effective background events that it would be set on.`,
    );
  const score = cutForMistag(table, signal, rate);
  if (score === null)
    throw new InputError(`No cut on this model's score passes as little as ${rate} of the background.`);
  return score;
}

async function ruleOf(
  engine: Workbench,
  id: string,
  evaluation: Evaluation,
  point: WorkingPoint,
): Promise<Rule> {
  if (point.kind === 'score') return fixedAt(point.score, AS_SET);
  if (point.kind === 'auto' && !hasPhysicalYields({ ...engine.runs.record(id).analysis, evaluation }))
    return fixedAt(BALANCED_CUT, 'Where the balanced classes meet.');
  const [table, scores] = await tableToChooseOn(engine, id, await engine.runs.classifier(id));
  const { train, test } = await countedTables(engine, id);
  const source = evaluation.window ? `${scores} in the window` : scores;
  const signalIn = (cuts: CutTable, signal: string): Hypothesis | undefined =>
    hypotheses(cuts, evaluation).find(({ name }) => name === signal);
  const onTable = (reason: string, cutOf: (signal: Hypothesis) => number | null): Rule => ({
    reason,
    cutOf(name) {
      const [unseen, own] = [signalIn(table, name), signalIn(train, name)];
      const score = unseen && cutOf(unseen);
      return score && own ? carriedOver(score, [table, unseen], [train, own]) : BALANCED_CUT;
    },
  });
  if (point.kind === 'efficiency')
    return onTable(`A signal efficiency of ${point.efficiency} on ${source}.`, (signal) =>
      cutForEfficiency(table, signal, point.efficiency),
    );
  if (point.kind === 'mistag')
    return onTable(`A mistag rate of ${point.rate} on ${source}.`, (signal) =>
      requireMistag(table, signal, point.rate),
    );

  const { systematic } = evaluation;
  const fewest = minEventsInTraining({ train: table, test });
  const behind = `if possible ${MIN_EFFECTIVE_EVENTS} effective background events behind it`;
  if (point.kind !== 'figure')
    return onTable(
      `The best significance on ${source}, with the simulation's error, and ${behind}.`,
      (signal) => bestCut(table, signal, systematic, { fewest }),
    );
  const [title, options] = [figureTitle(point.figure), { fewest, merit: meritOf(point.figure) }];
  return {
    ...onTable(`The best value of ${title} on ${source}, and ${behind}.`, (signal) => {
      const score = bestCut(table, signal, systematic, options);
      if (score === null) throw new InputError(`${title} has no finite value at any cut.`);
      return score;
    }),
    scanOf(name) {
      const signal = signalIn(table, name);
      return signal && { title, source, values: scanCuts(table, signal, systematic, options) };
    },
  };
}

export async function chosenCut(
  engine: Workbench,
  id: string,
  amend = (evaluation: Evaluation): Evaluation => evaluation,
): Promise<ChosenCut> {
  const { train } = await engine.runs.classifier(id);
  const evaluation = amend(engine.session.analysis.evaluation);
  const signals = hypotheses(train.cuts, evaluation).map(({ name }) => name);
  const byHand = signals.filter((name) => cutByHand(evaluation, name) !== undefined);
  const { reason, cutOf, scanOf } =
    byHand.length === signals.length
      ? fixedAt(BALANCED_CUT, AS_SET)
      : await ruleOf(engine, id, evaluation, evaluation.workingPoint);
  const bySignal = signals.map((name) => ({ name, score: cutByHand(evaluation, name) ?? cutOf(name) }));
  const { name: signal, score } = shownSignal(bySignal, evaluation);
  const points: NamedCut[] = [];
  for (const { name, at } of evaluation.points ?? [])
    points.push({
      name,
      cut: (await ruleOf(engine, id, evaluation, at)).cutOf(signal),
      rule: workingPointText(at),
    });
  const isMixed = byHand.length > 0 && byHand.length < signals.length;
  return {
    signal,
    score,
    bySignal,
    reason: isMixed ? `${reason} Set by hand for ${listed(byHand)}.` : reason,
    ...(points.length > 0 && { points }),
    ...(scanOf && { scan: scanOf(signal) }),
  };
}

export function proposedCut(engine: Workbench, id: string): Promise<ChosenCut> {
  return chosenCut(engine, id, ({ workingPoint, ...evaluation }) => ({
    ...evaluation,
    workingPoint: workingPoint.kind === 'score' ? { kind: 'auto' } : workingPoint,
    signalCuts: {},
  }));
}
