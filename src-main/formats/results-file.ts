// The events and their scores as TMVA's own output file has them, with histograms for a fit.
import { sum } from 'd3-array';
import type { Evaluation } from '../contract/analysis.ts';
import type { Sums } from '../contract/histogram.ts';
import { scoreOf } from '../statistics/scores.ts';
import { yieldFactors } from '../statistics/significance.ts';
import type { ValueType } from '../contract/sources.ts';
import type { Table, Values } from '../io/batch.ts';
import { type Frame, NO_EVENT_ID } from '../frames/frame.ts';
import { stratumOf, stratumSums } from '../kernels/strata.ts';
import { sampleScales } from '../metrics/cut-table.ts';
import { classHistogram } from '../metrics/histograms.ts';
import type { HistogramData } from '../io/root/write/histogram.ts';
import { writeRootFile } from '../io/root/write/index.ts';
import { plainNames } from '../io/names.ts';

export interface ScoredFrame {
  frame: Frame;
  /** One for each model. */
  margins: Float64Array[];
}

export interface Results {
  /** What each model's score is called. */
  scores: string[];
  samples: string[];
  train: ScoredFrame;
  test: ScoredFrame;
  /** The unlabelled events. */
  data: ScoredFrame | null;
  bins: number;
  /** Its typed yields scale the histograms. */
  evaluation: Evaluation;
}

type Branch = [name: string, type: ValueType, values: Values];

function treeOf(name: string, { frame, margins }: ScoredFrame, results: Results): Table {
  const { labels, samples, weights, columns, auxiliary, rowCount } = frame;
  const classes: Branch[] = [
    ['classID', 'int32', Int32Array.from(labels, (label) => 1 - label)],
    ['className', 'text', Array.from(labels, (label) => (label ? 'Signal' : 'Background'))],
  ];
  const ids = frame.eventIds();
  const branches: Branch[] = [
    ...(frame === results.data?.frame ? [] : classes),
    ['sampleID', 'int32', Int32Array.from(samples)],
    ['sample', 'text', Array.from(samples, (sample) => results.samples[sample])],
    ['weight', 'float64', weights],
    ...(ids?.every((id) => id === NO_EVENT_ID) === false ? [['eventID', 'int64', ids] satisfies Branch] : []),
    ...results.scores.map((score, model): Branch => [score, 'float64', margins[model].map(scoreOf)]),
    ...[...columns, ...auxiliary].map((column): Branch => [column.name, 'float32', column.values()]),
  ];
  return {
    name,
    columns: branches.map(([branch, type]) => ({ name: branch, type, list: false })),
    batches: [{ rows: rowCount, columns: branches.map(([, , values]) => ({ values })) }],
  };
}

/** One for each model and sample, and for each class of a sample that has both. */
function histogramsOf(
  { frame, margins }: ScoredFrame,
  weights: Float64Array,
  source: string,
  results: Results,
): HistogramData[] {
  const binning = { low: 0, high: 1, bins: results.bins };
  return results.scores.flatMap((score, model) =>
    results.samples.flatMap((sample, index) => {
      const { signal, background } = classHistogram({ labels: frame.labels, weights }, binning, (row) =>
        frame.samples[row] === index ? scoreOf(margins[model][row]) : NaN,
      );
      const present = Object.entries<Sums>({ signal, background }).filter(([, { rows }]) => sum(rows) > 0);
      return present.map(([kind, sums]) => {
        const words = present.length > 1 ? [sample, kind] : [sample];
        const [name, title] = [[score, ...words].join('_'), `${words.join(', ')}: ${source}`];
        return { ...sums, ...binning, name, title, axisTitle: score };
      });
    }),
  );
}

/** The held-out events stand for the whole of each sample, as a model flatters those that it was trained on. */
function fitHistograms(results: Results): HistogramData[] {
  const { train, test, samples, evaluation } = results;
  const isTested = test.frame.rowCount > 0;
  const part = isTested ? test : train;
  const { frame } = part;
  const { scales } = sampleScales(samples, frame, isTested ? train.frame : undefined);
  const strata = stratumSums(frame, samples.length).flatMap(({ sample, label, weight, absolute }, stratum) =>
    absolute > 0
      ? { stratum, name: samples[sample], signal: label === 1, total: weight * scales[stratum] }
      : [],
  );
  for (const [index, factor] of yieldFactors(strata, evaluation).entries())
    scales[strata[index].stratum] *= factor;
  const weights = frame.weights.map(
    (weight, row) => weight * scales[stratumOf(frame, frame.samples[row], frame.labels[row])],
  );
  const source = isTested
    ? 'test events, scaled to the expected yield'
    : 'training events, as none were held out';
  return histogramsOf(part, weights, source, results);
}

/** Returns the names of what it wrote. It is not atomic. */
export async function writeResultsFile(
  path: string,
  results: Results,
): Promise<{ trees: string[]; histograms: string[] }> {
  const { train, test, data } = results;
  const trees = [
    treeOf('TrainTree', train, results),
    treeOf('TestTree', test, results),
    ...(data ? [treeOf('DataTree', data, results)] : []),
  ];
  const histograms = [
    ...fitHistograms(results),
    ...(data ? histogramsOf(data, data.frame.weights, 'all events', results) : []),
  ];
  await writeRootFile(path, trees, histograms);
  return { trees: trees.map(({ name }) => name), histograms: plainNames(histograms.map(({ name }) => name)) };
}
