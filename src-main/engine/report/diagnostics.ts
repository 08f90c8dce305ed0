// Which runs a report holds. The views in `src-renderer/screens` look for each by its options.
import { isDeepStrictEqual } from 'node:util';
import { type ChosenCut, loosestCut } from '../../contract/models.ts';
import type { Ranking } from '../../contract/runs/features/ranking.ts';
import type { Correlations } from '../../contract/runs/features/structure.ts';
import type { InputOf, Run, RunName } from '../../contract/runs/index.ts';
import type { Dependence } from '../../contract/runs/studies.ts';
import type { TrainResult } from '../../contract/runs/train.ts';
import { bestTrial } from '../../contract/runs/tune.ts';
import type { Workbench } from '../chosen-cut.ts';
import { trialsOf } from '../models.ts';
import type { RunRecord } from '../run-record.ts';
import type { Exhibits } from './exhibits.ts';

const MAX_PROBES = 20;
const MAX_CORRELATED = 40;

export interface Subject {
  engine: Workbench;
  exhibits: Exhibits;
  model: string;
  result: TrainResult;
}

const withoutResamples = (ranking: Ranking): Ranking => ({
  ...ranking,
  features: ranking.features.map(({ probes, ...feature }) => ({
    ...feature,
    resamples: [],
    probes: { ...probes, scores: probes.scores.slice(0, MAX_PROBES) },
  })),
});

const withoutEvents = (dependence: Dependence): Dependence => ({ ...dependence, events: [] });

const withoutRemovedEvents = ({ filtered, ...result }: TrainResult): TrainResult => ({
  ...result,
  filtered: filtered && { ...filtered, events: [] },
});

function among(features: string[], { names, matrix, order, notes }: Correlations): Correlations {
  const kept = order.filter((index) => features.includes(names[index]));
  return {
    names: kept.map((index) => names[index]),
    matrix: kept.map((row) => kept.map((column) => matrix[row][column])),
    order: kept.map((_, index) => index),
    notes,
  };
}

const finished = ({ runs }: Workbench, kind: RunName): RunRecord[] =>
  runs.records.filter((record) => record.kind === kind && record.state === 'done');

/** The model, those beside it in the session's order, and how each differs from it. */
export async function addModels(
  { engine, exhibits, model, result }: Subject,
  others: string[],
): Promise<void> {
  for (const record of engine.runs.records.filter(({ id }) => id === model || others.includes(id)))
    await exhibits.include<'train'>(record, withoutRemovedEvents);
  for (const other of result.test ? others : [])
    await exhibits.order('compareModels', { model: other, other: model });
}

/** Gives the model's features, the most useful first. */
export async function addFeatures({ engine, exhibits, model, result }: Subject): Promise<string[]> {
  const ranking = await exhibits.order('rank', {}, withoutResamples);
  const canRefit = engine.runs.record(model).kind === 'train';
  const importance = canRefit ? await exhibits.order('importance', { model }) : undefined;
  const ranked = ((importance ?? ranking)?.features ?? []).map(({ name }) => name);
  const own = new Set(result.features);
  const features = [...new Set([...ranked.filter((name) => own.has(name)), ...own])];

  await exhibits.order('correlate', {}, (all) => among(features.slice(0, MAX_CORRELATED), all));
  for (const record of finished(engine, 'select'))
    if (!engine.runs.summary(record).stale) await exhibits.include(record);
  return features;
}

/** The search that the model's settings came from, if there was one. */
export async function addTuning({ engine, exhibits, result }: Subject): Promise<void> {
  for (const record of engine.runs.records.filter(({ kind }) => kind === 'tune').toReversed()) {
    const { id, kind, options, request } = record;
    const trials = await trialsOf(record);
    const best = bestTrial(trials);
    if (!best || (request.input as InputOf<'tune'>).choice.learner !== result.learner) continue;
    if (
      Object.entries(best.settings).every(([name, value]) => isDeepStrictEqual(result.settings[name], value))
    )
      return void (await exhibits.include({ id, kind, options, result: Promise.resolve({ best, trials }) }));
  }
}

export async function addStudies(
  { engine, exhibits, model }: Subject,
  chosen: ChosenCut,
  features: string[],
): Promise<void> {
  const { spectators, samples } = engine.session.analysis;
  const cut = chosen.score;
  if (spectators.length > 0) await exhibits.order('sculpting', { model, cut });
  if (samples.some(({ role }) => role === 'data'))
    await exhibits.order('mismodelling', { model, cut: loosestCut(chosen) });
  await exhibits.order('efficiencyCurve', { model, cut, column: spectators[0] ?? features[0] });
  await exhibits.order('dependence', { model, features: features.slice(0, 1) }, withoutEvents);
  if (features.length > 1)
    await exhibits.order('dependence', { model, features: features.slice(0, 2) }, withoutEvents);
  await exhibits.order('treeView', { model, index: 0 });
  if (engine.runs.record(model).kind !== 'train') return;

  await exhibits.order('crossValidate', { model });
  await exhibits.order('learningCurve', { model });
  // These refit dozens of times, so they are shown only if they were asked for.
  for (const kind of ['settingCurve', 'refitBand'] as const) {
    const record = finished(engine, kind).findLast(
      ({ options }) => (options as Run<typeof kind>['options']).model === model,
    );
    if (record) await exhibits.include(record);
  }
}
