// Judges a parameterised model at each value, beside a model of that value alone and one that never saw it.
import type { Evaluation } from '../contract/analysis.ts';
import type { Design } from '../contract/design.ts';
import { InputError } from '../contract/errors.ts';
import type { CutTable, Estimate } from '../contract/performance.ts';
import { stageOf } from '../contract/progress.ts';
import type { Parameter } from '../contract/recipe.ts';
import { valueText } from '../contract/routing.ts';
import type { ScanFigures, ScanPoint } from '../contract/runs/routing.ts';
import type { CountingWindow } from '../contract/working-points.ts';
import { hasBothClasses } from '../frames/classes.ts';
import type { Frame } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import { fitDesign } from '../learners/fit.ts';
import { atHypothesis, hypothesesOf } from '../learners/hypotheses.ts';
import { evaluator, type Outcome } from '../learners/trials.ts';
import { aucMetric } from '../metrics/auc.ts';
import { centralRange } from '../metrics/histograms.ts';
import { measurePart } from '../metrics/performance.ts';
import type { Ranked } from '../metrics/scored.ts';
import { windowed, windowTable } from '../metrics/window.ts';
import { margins } from '../models/score.ts';
import { allRows, filterRows } from '../numerics/rows.ts';
import { tableSignificance } from '../statistics/fit/templates.ts';
import { hypotheses } from '../statistics/yields.ts';
import { foldTrials, type TrialContext } from './cross-validate.ts';

interface Scan {
  design: Design;
  parameter: Parameter;
  folds: number;
  /** Null where there are no yields. */
  evaluation: Evaluation | null;
  window?: CountingWindow;
}

/** Every event is given the value, and any other value's signal loses its weight. */
function atValue(frame: Frame, parameter: Parameter, value: number): Frame {
  const { own } = hypothesesOf(frame, parameter);
  return {
    ...atHypothesis(frame, { input: parameter.input, value }),
    weights: frame.weights.map((weight, row) => (frame.labels[row] === 1 && own[row] !== value ? 0 : weight)),
  };
}

function significanceOf(cuts: CutTable, evaluation: Evaluation): Estimate {
  const [signal] = hypotheses(cuts, { ...evaluation, sumSignals: true });
  return tableSignificance(cuts, signal, evaluation.systematic);
}

/** All the models share their folds. Each point is reported as it is found. */
export function scan(
  { design, parameter, folds, evaluation, window }: Scan,
  { train, test }: Record<'train' | 'test', Frame>,
  { samples, seed, report }: TrialContext<ScanPoint> & { samples: string[] },
): ScanPoint[] {
  const { own, values } = hypothesesOf(train, parameter);
  const trials = foldTrials(design, folds, seed).map((trial) => ({ ...trial, sides: [] }));
  const { foldOf } = evaluator(fitDesign, train);

  /** Fits each fold on the background, and on the signal of the values that are kept. */
  function fitsOn(keeps: (value: number) => boolean, step: number, message: string): Outcome[] {
    const isKept = (row: number): boolean => train.labels[row] === 0 || keeps(own[row]);
    const { evaluate } = evaluator(
      (child, frame, rows, context) => fitDesign(child, frame, filterRows(rows, isKept), context),
      train,
    );
    return [...evaluate(trials, stageOf(report, step, 2 * values.length + 1, message))];
  }

  const ofAll = fitsOn(() => true, 0, 'All values');
  return values.map((value, place) => {
    const parts: [Frame, Frame] = [atValue(train, parameter, value), atValue(test, parameter, value)];
    const [frame] = parts;
    const rows = filterRows(allRows(frame.rowCount), (row) => frame.weights[row] !== 0);
    const events = filterRows(rows, (row) => frame.labels[row] === 1).length;
    const isCounted = hasBothClasses(windowed(frame, window));

    /** It is null where this value has too few events to fit or to measure. */
    function measured(fit: () => Outcome[]): { figures: ScanFigures; ranked: Ranked } | null {
      if (!hasBothClasses(frame)) return null;
      const all = new Float64Array(frame.rowCount);
      try {
        for (const { classifier, index } of fit()) {
          const { heldOut } = foldOf(trials[index].fold);
          margins(classifier, frame, heldOut).forEach((margin, at) => (all[heldOut[at]] = margin));
        }
      } catch (error) {
        if (error instanceof InputError) return null;
        throw error;
      }
      const scored = gather(all, rows);
      const options = { rows, seed, marginRange: centralRange(scored) };
      const { performance, ranked } = measurePart(samples, parts, scored, options);
      const cuts = (): CutTable =>
        window ? windowTable(window, parts, all, { samples, seed }) : performance.cuts;
      const significance = evaluation && isCounted ? significanceOf(cuts(), evaluation) : null;
      return {
        figures: { auc: { value: performance.auc, error: performance.aucError }, significance },
        ranked,
      };
    }

    const name = `${parameter.name} = ${valueText(value)}`;
    const isInner = place > 0 && place < values.length - 1;
    const all = measured(() => ofAll);
    const single = measured(() => fitsOn((other) => other === value, 2 * place + 1, `Only ${name}`));
    const leftOut = isInner
      ? measured(() => fitsOn((other) => other !== value, 2 * place + 2, `Without ${name}`))
      : null;
    const point: ScanPoint = {
      value,
      events,
      all: all && all.figures,
      single: single && single.figures,
      leftOut: leftOut && {
        ...leftOut.figures,
        change: single && aucMetric.difference(leftOut.ranked, single.ranked),
      },
    };
    report({ fraction: (2 * place + 3) / (2 * values.length + 1), point });
    return point;
  });
}
