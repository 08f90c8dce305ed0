// The events and their scores as TMVA's own output file has them, with histograms for a fit.
import { sum } from 'd3-array';
import type { Evaluation } from '../contract/analysis.ts';
import { processName, type SampleName } from '../contract/groups.ts';
import type { Sums } from '../contract/histogram.ts';
import { scoreOf } from '../statistics/scores.ts';
import { yieldFactors } from '../statistics/yields.ts';
import type { ValueType } from '../contract/sources.ts';
import type { Table, Values } from '../io/batch.ts';
import { type Frame, NO_EVENT_ID } from '../frames/frame.ts';
import { splitByProcess } from '../frames/processes.ts';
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

/** One for each model and process, and for each class of one that has both. */
function histogramsOf(
  { frame, margins }: ScoredFrame,
  names: SampleName[],
  weights: Float64Array,
  source: string,
  results: Results,
): HistogramData[] {
  const binning = { low: 0, high: 1, bins: results.bins };
  const processes = names.map(processName);
  return results.scores.flatMap((score, model) =>
    [...new Set(processes)].flatMap((process) => {
      const { signal, background } = classHistogram({ labels: frame.labels, weights }, binning, (row) =>
        processes[frame.samples[row]] === process ? scoreOf(margins[model][row]) : NaN,
      );
      const present = Object.entries<Sums>({ signal, background }).filter(([, { rows }]) => sum(rows) > 0);
      return present.map(([kind, sums]) => {
        const words = present.length > 1 ? [process, kind] : [process];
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
  const {
    names,
    frames: [frame, rest],
  } = splitByProcess(samples, isTested ? [test.frame, train.frame] : [train.frame]);
  const { scales } = sampleScales(names, frame, rest);
  const strata = stratumSums(frame, names.length).flatMap(({ sample, label, weight, absolute }, stratum) =>
    absolute > 0 ? { ...names[sample], stratum, signal: label === 1, total: weight * scales[stratum] } : [],
  );
  for (const [index, factor] of yieldFactors(strata, evaluation).entries())
    scales[strata[index].stratum] *= factor;
  const weights = frame.weights.map(
    (weight, row) => weight * scales[stratumOf(frame, frame.samples[row], frame.labels[row])],
  );
  const source = isTested
    ? 'test events, scaled to the expected yield'
    : 'training events, as none were held out';
  return histogramsOf({ ...part, frame }, names, weights, source, results);
}

function dataHistograms(data: ScoredFrame, results: Results): HistogramData[] {
  const {
    names,
    frames: [frame],
  } = splitByProcess(results.samples, [data.frame]);
  return histogramsOf({ ...data, frame }, names, frame.weights, 'all events', results);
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
  const histograms = [...fitHistograms(results), ...(data ? dataHistograms(data, results) : [])];
  await writeRootFile(path, trees, histograms);
  return { trees: trees.map(({ name }) => name), histograms: plainNames(histograms.map(({ name }) => name)) };
}
