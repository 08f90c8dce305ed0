import { readFile } from 'node:fs/promises';
import manifest from '../../../package.json' with { type: 'json' };
import type { Api, EngineState } from '../../contract/api.ts';
import { NO_AUTO } from '../../contract/auto.ts';
import { InputError } from '../../contract/errors.ts';
import type { Finding } from '../../contract/findings.ts';
import { REPORT_SLOT, type ReportContents } from '../../contract/report.ts';
import { appliedReweighting } from '../../contract/runs/reweight.ts';
import { isRegression } from '../../contract/runs/train.ts';
import { writeText } from '../../io/files/atomic-write.ts';
import type { Auto } from '../auto/auto.ts';
import type { Workbench } from '../chosen-cut.ts';
import { commandLine } from '../command-line.ts';
import { usersShell } from '../shells.ts';
import { builtFile } from '../install.ts';
import { currentTrainings, diagnosedModel } from '../models.ts';
import type { OutputGuard } from '../output-guard.ts';
import { Exhibits } from './exhibits.ts';

type Source = Workbench & { api: Api; state: EngineState; auto: Auto; outputs: OutputGuard };
type Order = Parameters<Api['writeReport']>[0];

const MAX_SHAPES = 24;
const MAX_OTHER_MODELS = 5;
const SHAPE_BINS = 40;

const withoutFixes = (findings: Finding[]): Finding[] =>
  findings.map((finding) => ({ ...finding, fixes: [] }));

/** Unlabelled events are left out: over a feature's whole range they would show the signal region. */
async function shapesOf({ api, session }: Source, features: string[]): Promise<ReportContents['shapes']> {
  const columns = features.filter((name) => session.analysis.features.includes(name)).slice(0, MAX_SHAPES);
  const histograms = await api.histograms({ columns, bins: SHAPE_BINS });
  return histograms
    .filter((histogram) => histogram !== null)
    .map(({ column, low, high, signal, background, classes }) => ({
      column,
      histogram: { low, high, signal, background, classes },
    }));
}

async function gather(engine: Source, { id, beside }: Order): Promise<ReportContents> {
  const { api, runs, session } = engine;
  const { analysis } = session;
  const isCurrent = (run: string): boolean => !runs.summary(runs.record(run)).stale;
  const result = await engine.runs.model(id);
  if (!isCurrent(id))
    throw new InputError(
      'The analysis has changed since this model was trained. Train it again for a report.',
    );

  // Each refit of a blend can take as long as the search that found it.
  const exhibits = new Exhibits(runs, result.design.kind === 'blend' ? ['slow', 'slowest'] : ['slowest']);
  const others = (beside ?? currentTrainings(engine).map((run) => run.id))
    .filter((other) => other !== id && isCurrent(other))
    .slice(-MAX_OTHER_MODELS);
  const chosenCut = isRegression(result) ? undefined : await api.chosenCut({ id });
  const model = await diagnosedModel(engine, id, chosenCut);
  await exhibits.addModels([id, ...others]);
  const features = await exhibits.addFeatures(model);
  await exhibits.addTuning(result);
  await exhibits.addDiagnostics({ ...model, features }, others);

  const { state } = engine;
  const reweighting = appliedReweighting(analysis);
  const review = await api.review({ id, cut: chosenCut?.score ?? 0.5 });
  const report: ReportContents = {
    version: manifest.version,
    written: new Date().toISOString(),
    model: id,
    command: commandLine(engine, 'outputs', { model: id, report: 'report.html' }),
    shell: usersShell(),
    state: {
      ...state,
      runs: [...exhibits.runs.values()],
      session: { ...state.session, views: {} },
      auto: { ...NO_AUTO, steps: engine.auto.stepsTo(id) },
    },
    results: exhibits.results,
    diagnostics: exhibits.diagnostics,
    answers: {
      overview: await api.overview({}),
      massView: await api.massView({}),
      cutFlow: await api.cutFlow({}),
      dataFindings: withoutFixes(await api.dataFindings({})),
      review: { ...review, findings: withoutFixes(review.findings) },
      chosenCut,
      learners: await api.learners({}),
      metrics: await api.metrics({}),
      selectors: await api.selectors({}),
    },
    reweighted: reweighting && (await runs.complete('reweight', reweighting)).result,
    features,
    shapes: await shapesOf(engine, features),
  };
  if (JSON.stringify(session.analysis) !== JSON.stringify(analysis))
    throw new InputError('The analysis changed while the report was being made. Write it again.');
  return report;
}

export async function writeReport(engine: Source, order: Order): Promise<void> {
  await engine.outputs.check([order.path]);
  await engine.session.settled();
  // With no "<" in it, no name can end the element that holds the JSON.
  const json = JSON.stringify(await gather(engine, order)).replaceAll('<', '\\u003c');
  const template = await readFile(builtFile('report', 'template.html'), 'utf8');
  await writeText(
    order.path,
    template.replace(REPORT_SLOT, () => json),
  );
}
