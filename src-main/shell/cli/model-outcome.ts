import { hasPhysicalYields } from '../../contract/evaluation.ts';
import type { ChosenCut } from '../../contract/models.ts';
import type { Performance } from '../../contract/performance.ts';
import { classNames, isOutOfFold, isRegression, type ModelResult } from '../../contract/runs/train.ts';
import { figuresOf } from '../../statistics/comparison.ts';
import {
  outcomesAt,
  type PointOutcome,
  pointOutcomes,
  type SignalOutcome,
} from '../../statistics/significance.ts';
import { windowText } from '../../contract/working-points.ts';
import { meritOf } from '../../metrics/figures.ts';
import { countedTables } from '../../engine/chosen-cut.ts';
import type { Engine } from '../../engine/engine.ts';
import type { OutputFlags } from '../../engine/flags/model.ts';
import { orderModel } from '../../engine/stated-model.ts';
import type { Outcome } from './command.ts';
import { detailsText } from './commands/fit-details.ts';
import { briefFindings, findingsJson } from './findings.ts';
import { fitOutcome } from './fit-outcome.ts';
import { flatnessOutcome } from './flatness.ts';
import { rivalsOutcome } from './rivals.ts';
import { routingOutcome } from './routing.ts';
import { stylePlots } from './setup.ts';
import { classTables, regressionTable } from './target-tables.ts';
import { digits, fixed, paragraphs, table, withError } from './text.ts';

/** The figures of the parts that are named, and that the model has. */
export function performanceTable(result: ModelResult, names: { train?: string; test?: string }): string {
  const named = <Figures>(model: Record<'train' | 'test', Figures | null>): (Figures & { name: string })[] =>
    (['train', 'test'] as const).flatMap((part) => {
      const [name, figures] = [names[part], model[part]];
      return name && figures ? [{ name, ...figures }] : [];
    });
  if (isRegression(result)) return regressionTable(named(result));
  const present = named(result);
  const classes = present.flatMap(({ name, classes: own }) => (own ? { name, ...own } : []));
  return paragraphs(classes.length > 0 && classTables(classes, result.discriminant), scoreTable(present));
}

function scoreTable(present: (Performance & { name: string })[]): string {
  const row = (title: string, cell: (performance: Performance) => string): string[] => [
    title,
    ...present.map(cell),
  ];
  return table(
    ['', ...present.map(({ name }) => name)],
    [
      row('AUC', ({ auc, aucError }) => withError(auc, aucError)),
      row('Unweighted accuracy at 0.5', ({ accuracy }) => fixed(accuracy)),
      row('Weighted balanced accuracy at 0.5', ({ balancedAccuracy }) => fixed(balancedAccuracy)),
      row('Majority-class rate', ({ majorityRate }) => fixed(majorityRate)),
      ...present[0].efficiencies.map(({ backgroundRate }, index) =>
        row(`Signal efficiency at ${100 * backgroundRate}% background`, ({ efficiencies }) =>
          fixed(efficiencies[index].efficiency),
        ),
      ),
    ],
  );
}

type Judged = SignalOutcome & { figure?: number | null };
type Cell = [title: string, cell: (outcome: Judged) => string | number];

function cutText(outcomes: Judged[], withYields: boolean, figure?: string): string {
  const columns = (...cells: Cell[]): string =>
    table(
      ['Signal', ...cells.map(([title]) => title)],
      outcomes.map((outcome) => [outcome.name, ...cells.map(([, cell]) => cell(outcome))]),
    );
  const shares = columns(
    ['Cut', ({ score }) => score],
    ['Signal eff.', ({ signalEfficiency }) => fixed(signalEfficiency.value)],
    ['Background eff.', ({ backgroundEfficiency }) => fixed(backgroundEfficiency.value)],
    ['Purity', ({ purity }) => fixed(purity)],
    ['Balanced accuracy', ({ balancedAccuracy }) => fixed(balancedAccuracy)],
  );
  if (!withYields) return shares;
  const yields = columns(
    ['s', ({ signal }) => digits(signal.value, 4)],
    ['b', ({ background }) => `${digits(background.value, 4)} ± ${digits(background.error, 2)}`],
    ['Asimov Z', ({ significance }) => fixed(significance, 2)],
    ['Z without MC error', ({ significanceWithoutMcError }) => fixed(significanceWithoutMcError, 2)],
    ...(figure ? [[figure, (own) => own.figure?.toPrecision(4) ?? '-'] as Cell] : []),
  );
  return paragraphs(`Weighted, at the cut:\n${shares}`, yields);
}

const pointsText = (points: PointOutcome[]): string =>
  table(
    ['Working point', 'Rule', 'Cut', 'Signal eff.', 'Background eff.'],
    points.map(({ name, rule, cut, signalEfficiency, backgroundEfficiency }) => [
      name,
      rule,
      cut,
      ...[signalEfficiency, backgroundEfficiency].map(({ value, error }) => withError(value, error)),
    ]),
  );

/** The cut that the analysis chooses for a model, and what passes it among the events that judge it. A regression has none. */
export async function cutOutcome(
  engine: Engine,
  id: string,
  result: ModelResult,
): Promise<{ json?: Omit<ChosenCut, 'bySignal'> & { signals: Judged[] }; text?: string }> {
  if (isRegression(result)) return {};
  const { analysis } = engine.session;
  const cut = await engine.api.chosenCut({ id });
  const { evaluation } = analysis;
  const { workingPoint, window } = evaluation;
  const { train, test } = await countedTables(engine, id);
  const merit = workingPoint.kind === 'figure' ? meritOf(workingPoint.figure) : undefined;
  const signals = outcomesAt(test ?? train, cut, evaluation).map((own) => ({ ...own, figure: merit?.(own) }));
  const points = cut.points && pointOutcomes(test ?? train, cut, evaluation);
  const hasYields = hasPhysicalYields(analysis) || Boolean(merit ?? window);
  return {
    json: { signal: cut.signal, score: cut.score, reason: cut.reason, signals, points },
    text: paragraphs(
      window && windowText(window),
      `${cutText(signals, hasYields, cut.scan?.title)}\nThe cut: ${cut.reason}`,
      points && pointsText(points),
    ),
  };
}

/** Reviews and describes the model of a run, and writes the files that are asked for. */
export async function modelOutcome(
  engine: Engine,
  id: string,
  {
    out,
    report,
    results,
    resultsBins,
    resultsWith = [],
    workspace,
    datacard,
    scan,
    ...plots
  }: OutputFlags & { scan?: boolean },
): Promise<Outcome> {
  await stylePlots(engine, plots);
  // The data's findings are gathered while the child trains.
  const [result, dataFindings] = await Promise.all([engine.runs.model(id), engine.api.dataFindings({})]);
  const { train, test, ...details } = result;
  const { json: cut, text: atCut } = await cutOutcome(engine, id, result);
  const review = await engine.api.review({ id, cut: cut?.score ?? 0.5 });
  const flatness = await flatnessOutcome(engine, id);
  const rivals = await rivalsOutcome(engine, id);
  const routing = await routingOutcome(engine, id, scan);
  const findings = [...dataFindings, ...review.findings];
  if (out !== undefined) await engine.api.saveModel({ id, path: out });
  if (report !== undefined) await engine.api.writeReport({ id, path: report });
  const models = [id];
  for (const other of results ? resultsWith : []) models.push(await orderModel(engine, other));
  const written = results && (await engine.api.writeResults({ models, out: results, bins: resultsBins }));
  const fit = await fitOutcome(engine, id, { workspace, datacard });

  const { learner, features, bestRound, fitSeconds, notes } = details;
  const rounds = bestRound === null ? '' : `, best after ${bestRound} rounds`;
  return {
    json: {
      ...details,
      curve: undefined,
      classes: classNames(result),
      train: figuresOf(train),
      test: test
        ? figuresOf(test)
        : { rows: 0, ...(isRegression(result) ? { rmse: null, mae: null } : { auc: null, accuracy: null }) },
      ...rivals.json,
      flatness: flatness?.json,
      ...routing.json,
      cut,
      results: written,
      fit: fit?.json,
      findings: findingsJson(findings),
      review: { passed: review.passed, notRun: review.notRun },
    },
    text: paragraphs(
      `Trained ${learner} on ${features.length} features in ${fitSeconds.toFixed(2)} s${rounds}.`,
      performanceTable(result, {
        train: 'Training',
        test: details.retrained ? 'Test (earlier estimate)' : 'Test',
      }),
      !test &&
        !isOutOfFold(details) &&
        `No events ${isRegression(result) ? '' : classNames(result) ? 'of every class ' : 'of both classes '}were held out, so these figures flatter the model.`,
      rivals.text,
      flatness?.text,
      routing.text,
      atCut,
      fit?.text,
      detailsText(details),
      notes.join('\n'),
      briefFindings(findings, review.notRun),
      out !== undefined &&
        `Saved the model to ${out}${cut ? `, with the cut at ${cut.score} for ${cut.signal}` : ''}.`,
      report !== undefined && `Wrote the report to ${report}.`,
      results && `Wrote the results to ${results}.`,
    ),
  };
}
