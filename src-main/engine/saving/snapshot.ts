// Between the engine's state and the index of a saved session.
import { join } from 'node:path';
import { type Analysis, sourcesOf } from '../../contract/analysis.ts';
import { CancelledError, InputError, toFailure } from '../../contract/errors.ts';
import type { Views } from '../../contract/session.ts';
import { RUNS_FOLDER, sessionHeader, type SessionIndex } from '../../formats/session-file.ts';
import type { Engine } from '../engine.ts';
import { restoredRun, type RunRecord } from '../run-record.ts';

/** The analyses with their tables, and no runs. */
export function bareIndex({ data }: Engine, analyses: Analysis[]): SessionIndex {
  const paths = new Set(analyses.flatMap(sourcesOf).map(({ path }) => path));
  const tables = data.store.catalogue.tables.filter(({ location }) => paths.has(location.path));
  return { ...sessionHeader, analyses, tables, runs: [], auto: [], views: {} };
}

export function snapshot(engine: Engine, views: Views): SessionIndex {
  const { session, runs } = engine;
  // Most runs share a few analyses.
  const places = new Map([[JSON.stringify(session.analysis), 0]]);
  const analyses = [session.analysis];
  const placeOf = (analysis: Analysis): number => {
    const text = JSON.stringify(analysis);
    if (!places.has(text)) places.set(text, analyses.push(analysis) - 1);
    return places.get(text) ?? 0;
  };
  const saved = runs.records.map(
    ({ id, kind, version, options, analysis, request, used, sources, state, failure, points }) => ({
      id,
      kind,
      version,
      options,
      analysis: placeOf(analysis),
      request,
      used: used.map((run) => run.id),
      sources,
      failure: state === 'running' ? toFailure(new CancelledError()) : failure,
      // A finished run's result has all that its points had.
      points: state === 'done' ? [] : points,
    }),
  );
  return { ...bareIndex(engine, analyses), runs: saved, auto: engine.auto.accounts, views };
}

/** Checks that an index hangs together, and gives its runs. `name` is for messages. */
export function runsOf(index: SessionIndex, workspace: string, name: string): RunRecord[] {
  const damaged = (cause: string): never => {
    throw new InputError(`${name} is damaged: ${cause}.`);
  };
  // A source without its table would be read from wherever the session says, unasked.
  const stored = new Set(index.tables.map(({ location }) => location.path));
  if (index.analyses.flatMap(sourcesOf).some(({ path }) => !stored.has(path)))
    damaged('some of its events are missing');

  const records = new Map<string, RunRecord>();
  for (const run of index.runs) {
    const analysis = index.analyses.at(run.analysis) ?? damaged('a run has no analysis');
    const used = run.used.map((id) => records.get(id) ?? damaged('a run builds on one that is missing'));
    records.set(
      run.id,
      restoredRun({ ...run, analysis, used, folder: join(workspace, RUNS_FOLDER, run.id) }, name),
    );
  }
  return [...records.values()];
}
