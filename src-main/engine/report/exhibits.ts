// The runs that a report draws. Nothing else of the session gets into it.
import { isDeepStrictEqual } from 'node:util';
import { choiceOf } from '../../contract/design.ts';
import {
  appliesTo,
  type DiagnosedModel,
  type Diagnostic,
  diagnostics,
  optionsFor,
} from '../../contract/diagnostics.ts';
import { toFailure } from '../../contract/errors.ts';
import type { ReportContents } from '../../contract/report.ts';
import type { Ranking } from '../../contract/runs/features/ranking.ts';
import type { Correlations } from '../../contract/runs/features/structure.ts';
import type { Run, RunName } from '../../contract/runs/index.ts';
import type { ModelResult } from '../../contract/runs/train.ts';
import { bestTrial } from '../../contract/runs/tune.ts';
import { trialsOf } from '../models.ts';
import { isKind, makesModel, type RunRecord } from '../run-record.ts';
import type { Runs } from '../runs.ts';

const MAX_PROBES = 20;
const MAX_CORRELATED = 40;

const withoutResamples = (ranking: Ranking): Ranking => ({
  ...ranking,
  features: ranking.features.map(({ probes, ...feature }) => ({
    ...feature,
    resamples: [],
    probes: { ...probes, scores: probes.scores.slice(0, MAX_PROBES) },
  })),
});

const withoutRemovedEvents = ({ filtered, ...result }: ModelResult): ModelResult => ({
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

export class Exhibits {
  readonly runs = new Map<string, Run>();
  readonly results: ReportContents['results'] = {};
  readonly diagnostics: ReportContents['diagnostics'] = [];

  constructor(
    private readonly source: Runs,
    /** Diagnostics of these costs are drawn only if they have been run. */
    private readonly tooCostly: Diagnostic['cost'][],
  ) {}

  /** They keep the session's order, by which they are numbered. */
  async addModels(ids: string[]): Promise<void> {
    for (const record of this.source.records.filter(makesModel))
      if (ids.includes(record.id)) await this.#include(record, withoutRemovedEvents);
  }

  /** Gives the model's features, the most useful first. */
  async addFeatures(model: DiagnosedModel): Promise<string[]> {
    const ranking = await this.#include(this.source.start('rank', {}), withoutResamples);
    const measuring = this.#runOf(diagnostics.importance, model);
    const importance =
      measuring && isKind(measuring, 'importance') ? await this.#include(measuring) : undefined;
    const ranked = ((importance ?? ranking)?.features ?? []).map(({ name }) => name);
    const own = new Set(model.features);
    const features = [...new Set([...ranked.filter((name) => own.has(name)), ...own])];

    await this.#include(this.source.start('correlate', {}), (all) =>
      among(features.slice(0, MAX_CORRELATED), all),
    );
    for (const record of this.#finished('select'))
      if (!this.source.summary(record).stale) await this.#include(record);
    return features;
  }

  /** Adds the search that the model's settings came from, if there was one. */
  async addTuning({ learner, settings }: ModelResult): Promise<void> {
    for (const record of this.source.records.filter((run) => isKind(run, 'tune')).toReversed()) {
      const trials = await trialsOf(record);
      const best = bestTrial(trials);
      if (!best || choiceOf(record.request.input.design).learner !== learner) continue;
      if (Object.entries(best.settings).every(([name, value]) => isDeepStrictEqual(settings[name], value)))
        return void (await this.#include({ id: record.id, result: Promise.resolve({ best, trials }) }));
    }
  }

  /** Adds every diagnostic that applies to the model. `others` are the models beside it. */
  async addDiagnostics(model: DiagnosedModel, others: string[]): Promise<void> {
    const { id } = model.run;
    for (const [name, diagnostic] of Object.entries<Diagnostic>(diagnostics)) {
      if (diagnostic.forReport === null) continue;
      for (const about of diagnostic.compares ? others : [id]) {
        const run = this.source.summary(this.source.record(about));
        const record = this.#runOf(diagnostic, { ...model, run }, diagnostic.compares && { other: id });
        if (!record) continue;
        await this.#include(record, diagnostic.forReport);
        this.diagnostics.push({ name, model: about, run: record.id });
      }
    }
  }

  #runOf(diagnostic: Diagnostic, model: DiagnosedModel, choices?: object): RunRecord | undefined {
    const { kind, cost, owns } = diagnostic;
    if (!appliesTo(diagnostic, model)) return undefined;
    if (!this.tooCostly.includes(cost))
      return this.source.start(kind, optionsFor(diagnostic, model, choices));
    return this.#finished(kind).findLast(
      ({ options }) => 'model' in options && options.model === model.run.id && (owns?.(options) ?? true),
    );
  }

  #finished(kind: RunName): RunRecord[] {
    return this.source.records.filter((record) => record.kind === kind && record.state === 'done');
  }

  /** A study that these events do not allow is kept as a failure, so that the report says why. */
  async #include<Result>(
    { id, result: pending }: { id: string; result: Promise<Result> },
    trim = (result: Result): Result => result,
  ): Promise<Result | undefined> {
    const run = { ...this.source.summary(this.source.record(id)), stale: false };
    try {
      const result = trim(await pending);
      this.runs.set(id, { ...run, state: 'done', failure: null });
      return (this.results[id] = result);
    } catch (error) {
      const failure = toFailure(error);
      if (failure.cause !== 'input') throw error;
      this.runs.set(id, { ...run, state: 'failed', failure });
      return undefined;
    }
  }
}
