// The binned fit of a model's score.
import { setImmediate } from 'node:timers/promises';
import { sum } from 'd3-array';
import type { Analysis, Evaluation } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import { hasPhysicalYields, shownSignal } from '../contract/evaluation.ts';
import { quoteName } from '../contract/expressions.ts';
import type { BinnedFit, Channel, FitApi, Impact, SignalFit } from '../contract/fit.ts';
import { loosestCut } from '../contract/models.ts';
import type { Estimate } from '../contract/performance.ts';
import type { OwnValue, Passing, ScoredProcesses } from '../contract/runs/fit.ts';
import { isOutOfFold, type TrainResult } from '../contract/runs/train.ts';
import { listed } from '../contract/wording.ts';
import { columnsBehind, enabledCuts } from '../expressions/recipe.ts';
import { fitFiles, type FittedChannel } from '../formats/fit/index.ts';
import { ownValues } from '../inspection/views/routing.ts';
import { writeAllOrNone } from '../io/files/atomic-write.ts';
import { totalOf } from '../statistics/cuts.ts';
import {
  automaticEnds,
  byBin,
  filledEnds,
  FIT_SCORES,
  nearestEdge,
  passingIn,
  varianceIn,
  yieldIn,
} from '../statistics/fit/binning.ts';
import {
  backgroundErrors,
  channelsOf,
  fitSignal,
  impactOn,
  uncertaintiesOf,
} from '../statistics/fit/inference.ts';
import { isWellSimulated } from '../statistics/fit/likelihood.ts';
import { signalParameter, tellsApart } from '../statistics/fit/parameter.ts';
import { tableSignificance, templatesOf } from '../statistics/fit/templates.ts';
import { MIN_EFFECTIVE_EVENTS } from '../statistics/significance.ts';
import { hypotheses } from '../statistics/yields.ts';
import { digest, Memo } from '../store/cache.ts';
import {
  chosenCut,
  countedTables,
  OUT_OF_FOLD,
  tableToChooseOn,
  TRAINING_SCORES,
  type Workbench,
} from './chosen-cut.ts';

type Order<Name extends keyof FitApi> = Parameters<FitApi[Name]>[0];

/** A model flatters the events that it was trained on, so it is refused where there are no others. A file cannot say. */
function caveatsOf({ runs }: Workbench, id: string, result: TrainResult): string[] {
  if (isOutOfFold(result)) return [];
  if (runs.record(id).kind === 'outsideModel')
    return ['The fit holds only if this model was trained on other events than those that it counts.'];
  if (result.test && !result.retrained) return [];
  throw new InputError(
    'A fit needs events that the model was not trained on, and this one has seen them all. Hold some out, or train a ' +
      'k-fold model (ensemble=kfold), with which every event counts.',
  );
}

/** The edges that the training events give, for a fit to as many events as this one counts. */
async function automaticBins(
  engine: Workbench,
  id: string,
  evaluation: Evaluation,
  { countsAll, training }: ScoredProcesses,
): Promise<{ ends: number[]; how: string }> {
  const result = await engine.runs.classifier(id);
  if (training)
    return { ends: training.ends, how: `chosen on ${isOutOfFold(result) ? OUT_OF_FOLD : TRAINING_SCORES}` };
  const [table, source] = await tableToChooseOn(engine, id, result);
  const { test } = await countedTables(engine, id);
  const rows = totalOf(table.background.rows);
  const passing = passingIn(
    table,
    ((test ? totalOf(test.background.rows) : 0) + (countsAll ? rows : 0)) / rows,
  );
  const all = hypotheses(table, evaluation);
  const signals = all.map(({ samples }) => samples.filter(({ signal }) => signal).map(passing));
  const backgrounds = all[0].samples.filter(({ signal }) => !signal).map(passing);
  return { ends: automaticEnds(signals, backgrounds), how: `chosen on ${source}` };
}

function requireEnough(backgrounds: Passing[]): void {
  const last = FIT_SCORES.length - 1;
  if (isWellSimulated(yieldIn(backgrounds, 0, last), varianceIn(backgrounds, 0, last))) return;
  throw new InputError(
    `The background has fewer than ${MIN_EFFECTIVE_EVENTS} effective events, too few for even one bin. Loosen the cuts, ` +
      'add simulation, or count every event with a k-fold model (ensemble=kfold).',
  );
}

async function dataIn(
  engine: Workbench,
  id: string,
  ends: number[],
  own?: OwnValue,
): Promise<BinnedFit['data']> {
  const { runs } = engine;
  const { samples, evaluation } = runs.analysisFor(runs.record(id));
  if (!samples.some(({ role }) => role === 'data')) return null;
  const isElsewhere = own && own.value !== (await runs.classifier(id)).scoredAt?.value;
  // The blinded region is known only at the value that the model is judged at.
  if (isElsewhere && !evaluation.unblinded) return byBin(ends, () => null);
  const { result } = await runs.complete('dataScores', {
    model: id,
    cut: loosestCut(await chosenCut(engine, id)),
    own,
  });
  return byBin(ends, (from, to) => {
    const counts = result.slice(from + 1, to + 1);
    return counts.includes(null) ? null : sum(counts);
  });
}

async function rankedImpacts(channel: Channel): Promise<Impact[]> {
  const impacts: Impact[] = [];
  // There may be hundreds, and the engine must go on answering.
  for (const nuisance of uncertaintiesOf(channel))
    impacts.push(await setImmediate(impactOn(channel, nuisance)));
  return impacts.sort((a, b) => b.significance - a.significance);
}

type Unranked = Omit<SignalFit, 'impacts'>;

/** The plots, the ranking, the files and each choice of a signal all ask for the same fits. */
const lastFits = new Memo<Unranked[]>(1);

async function fitEach(channels: (Channel & { name: string })[]): Promise<Unranked[]> {
  const fits: Unranked[] = [];
  for (const channel of channels) fits.push(await setImmediate(fitSignal(channel)));
  return fits;
}

/** Null unless the score can be taken at each signal's own value, on the same events. */
async function scanOf({ data }: Workbench, analysis: Analysis): Promise<OwnValue[] | null> {
  const { parameter, evaluation } = analysis;
  if (!parameter || evaluation.sumSignals) return null;
  const { window } = evaluation;
  const ofWindow = typeof window === 'object' ? quoteName(window.variable) : (window ?? []);
  if (columnsBehind(analysis, enabledCuts(analysis).concat(ofWindow)).has(parameter.input)) return null;
  return data.read(analysis, {}, ownValues);
}

type Binned = Omit<BinnedFit, 'signals' | 'parameter'>;

/** Bins the score for all the signals, or for one at its `own` value. */
async function binnedScore(
  engine: Workbench,
  id: string,
  analysis: Analysis,
  own?: OwnValue,
): Promise<Binned> {
  const { runs } = engine;
  const { evaluation, parameter } = analysis;
  const { result: scored } = await runs.complete('processScores', { model: id, own });
  const backgrounds = scored.backgrounds.flatMap(({ parts }) => parts);
  requireEnough(backgrounds);

  const byHand = evaluation.fitEdges?.map(nearestEdge);
  const wanted = byHand
    ? { ends: byHand, how: 'set by hand' }
    : await automaticBins(engine, id, evaluation, scored);
  const ends = filledEnds(wanted.ends, backgrounds);
  const lost = (byHand ?? []).filter((end) => !ends.includes(end)).map((end) => String(FIT_SCORES[end]));
  const templates = templatesOf(scored, ends, evaluation);
  const events = scored.countsAll
    ? 'Every event counts.'
    : 'The test events count, scaled to their whole samples. With a k-fold model all would.';
  return {
    ...templates,
    ...(own &&
      parameter && { own: { name: parameter.name, value: own.value, margins: scored.training?.margins } }),
    errors: backgroundErrors(templates.backgrounds),
    data: await dataIn(engine, id, ends, own),
    basis: `${events} The bins were ${wanted.how}.`,
    notes: [
      hasPhysicalYields(analysis)
        ? []
        : 'With no weights or expected yields, each simulated event counts as one.',
      lost.length === 0
        ? []
        : `So that each bin has ${MIN_EFFECTIVE_EVENTS} effective background events, edges were lowered or dropped: ${listed(lost)}.`,
      scored.notes,
    ].flat(),
  };
}

/** Gives the fit, and each signal's channel with the bins that it was fitted in. */
async function fitted(
  engine: Workbench,
  { id, ranked }: Order<'binnedFit'>,
): Promise<{ fit: BinnedFit; channels: FittedChannel[] }> {
  const { runs, session } = engine;
  const caveats = caveatsOf(engine, id, await runs.classifier(id));
  await session.settled();
  const analysis = runs.analysisFor(runs.record(id));
  const scan = await scanOf(engine, analysis);
  const binnings: Binned[] = [];
  for (const own of scan ?? [undefined]) binnings.push(await binnedScore(engine, id, analysis, own));

  const unfitted = binnings.flatMap((binned) =>
    channelsOf(binned).map((channel) => ({ ...channel, binned })),
  );
  const key = digest(binnings.map(({ backgrounds, hypotheses }) => [backgrounds, hypotheses]));
  const fits = await lastFits.get(key, () => fitEach(unfitted));
  const shown = shownSignal(unfitted, analysis.evaluation);
  const channels: FittedChannel[] = [];
  for (const [index, channel] of unfitted.entries()) {
    const isRanked = ranked === 'all' || (ranked === 'shown' && channel === shown);
    const impacts = isRanked ? await rankedImpacts(channel) : [];
    channels.push({ ...channel, fit: { ...fits[index], impacts } });
  }
  const { binned } = shown;
  const values = unfitted.map((channel) => channel.binned.own?.value ?? NaN);
  const fit = {
    ...binned,
    signals: channels.map((channel) => channel.fit),
    parameter:
      binned.own && tellsApart(values)
        ? { name: binned.own.name, values }
        : signalParameter(
            channels.map(({ name }) => name),
            analysis.samples,
          ),
    notes: [...binned.notes, ...caveats],
  };
  return { fit, channels };
}

export const binnedFit = async (engine: Workbench, order: Order<'binnedFit'>): Promise<BinnedFit> =>
  (await fitted(engine, order)).fit;

/** Models are ranked on these, as choosing one by the events of its fit would flatter that fit. */
export async function outOfFoldSignificance(engine: Workbench, id: string): Promise<Estimate | null> {
  const [table, source] = await tableToChooseOn(engine, id, await engine.runs.classifier(id));
  if (source !== OUT_OF_FOLD) return null;
  const { evaluation } = engine.session.analysis;
  return tableSignificance(
    table,
    shownSignal(hypotheses(table, evaluation), evaluation),
    evaluation.systematic,
  );
}

export async function outOfFoldSignificances(
  engine: Workbench,
  ids: string[],
): Promise<Record<string, Estimate | null>> {
  const found: Record<string, Estimate | null> = {};
  // One at a time, so that cancelling a cross-validation starts no more.
  for (const id of ids) found[id] = await outOfFoldSignificance(engine, id);
  return found;
}

export async function writeFit(engine: Workbench, { id, ...paths }: Order<'writeFit'>): Promise<string[]> {
  const { channels } = await fitted(engine, { id });
  const files = fitFiles(channels, shownSignal(channels, engine.session.analysis.evaluation), paths);
  const names = files.map(({ path }) => path);
  await engine.data.services.outputs.checkDerived(names, Object.values(paths));
  await writeAllOrNone(names, async (partials) => {
    for (const [index, { write }] of files.entries()) await write(partials[index]);
  });
  return names;
}
