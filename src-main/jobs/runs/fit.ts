// These runs score a model's events for the binned fit.
import { cumsum, greatest, rollup, sum } from 'd3-array';
import type { Evaluation } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import type { SampleName } from '../../contract/groups.ts';
import type { Passing, ScoredProcess, ScoredProcesses } from '../../contract/runs/fit.ts';
import { isOutOfFold, requireClassifier } from '../../contract/runs/train.ts';
import { listed } from '../../contract/wording.ts';
import type { Frame } from '../../frames/frame.ts';
import { atHypothesis } from '../../learners/hypotheses.ts';
import { scaleUp } from '../../metrics/cut-table.ts';
import { centralRange, classHistogram } from '../../metrics/histograms.ts';
import { SCORE_BINS } from '../../metrics/performance.ts';
import { cellsOf, type TalliedEvents, tallies, type Tally } from '../../metrics/process-tallies.ts';
import { requireCountable, windowed } from '../../metrics/window.ts';
import { margins } from '../../models/score.ts';
import { onceForEach } from '../../numerics/memo.ts';
import { blindFrom } from '../../review/blinding.ts';
import { automaticEnds, FIT_SCORES } from '../../statistics/fit/binning.ts';
import { sampleVariance, yieldFactors } from '../../statistics/yields.ts';
import type { FamilyCode } from './context.ts';
import { type ScoredPart, storedModel } from './model-folder.ts';

const PARTS: ScoredPart[] = ['train', 'test'];

/** In expected events, where `factor` gives the sample its typed yield. */
function passing({ whole, counted, weight, weightSquared }: Tally, factor: number): Passing {
  const scale = factor * scaleUp(counted, whole);
  return {
    weight: Array.from(cumsum(weight), (passed) => passed * scale),
    weightSquared: Array.from(cumsum(weightSquared), (passed) => passed * scale ** 2),
    // With none of its events counted, the whole of it might be in any bin.
    leastVariance: scale ** 2 * (sampleVariance(0, sum(weightSquared), counted.rows) || whole.weight ** 2),
  };
}

/** Gives the factor of a tally's sample. A variation keeps the nominal one. */
function typedFactors(
  nominal: Tally[],
  nameOf: (tally: Tally) => SampleName,
  evaluation: Evaluation,
): (tally: Tally) => number {
  const keyOf = ({ sample, signal, process }: Tally): string => `${sample} ${signal} ${process}`;
  const totals = nominal.map((tally) => ({
    ...nameOf(tally),
    signal: tally.signal,
    total: tally.whole.weight,
  }));
  const factors = new Map(yieldFactors(totals, evaluation).map((factor, at) => [keyOf(nominal[at]), factor]));
  return (tally) => factors.get(keyOf(tally)) ?? 1;
}

/** The automatic bins of training tallies, for a fit to `size` times as many events. */
function endsOf(training: Tally[], factorOf: (tally: Tally) => number, size: number): number[] {
  const [signal, background] = [true, false].map((isSignal) =>
    training
      .filter((tally) => tally.signal === isSignal && tally.counted.rows > 0)
      .map((tally) => passing(tally, factorOf(tally)))
      .map(({ weight, weightSquared, leastVariance }) => ({
        weight,
        weightSquared: weightSquared.map((squares) => squares / size),
        leastVariance: leastVariance / size ** 2,
      })),
  );
  return automaticEnds([signal], background);
}

const backgroundRows = (own: Tally[]): number =>
  sum(own, ({ signal, counted }) => (signal ? 0 : counted.rows));

export const code: FamilyCode<'fit'> = {
  processScores: (
    { evaluation, samples, window, own },
    { frames, varied, used: [{ folder, result }], report, ...context },
  ) => {
    const { classifier } = storedModel(folder);
    if (window) requireCountable(window, [frames.train, frames.test]);
    const countsAll = isOutOfFold(result) || !result.test;
    const scored = onceForEach((frame: Frame) => margins(classifier, own ? atHypothesis(frame, own) : frame));
    const cellsIn = (frame: Frame, part: ScoredPart): Uint16Array | undefined =>
      frame.rowCount > 0 && (countsAll || part === 'test') ? cellsOf(scored(frame)) : undefined;
    const cells = PARTS.map((part) => cellsIn(frames[part], part));
    // A sample that only trains has another that is tested in its place, and the two must not be added up.
    const onlyTrains = (sample: number): boolean => result.test !== null && samples[sample].use === 'train';
    const inWindow = (set: TalliedEvents): TalliedEvents => ({ ...set, frame: windowed(set.frame, window) });
    const talliesOf = (sets: TalliedEvents[]): Tally[] =>
      tallies(sets.map(inWindow)).filter(({ sample }) => !onlyTrains(sample));

    const nominal = talliesOf(PARTS.map((part, at) => ({ frame: frames[part], cells: cells[at] })));
    const factorOf = typedFactors(
      nominal,
      ({ sample, process }) => ({
        name: context.samples[sample],
        group: samples[sample].group,
        process: frames.train.groups?.areSplit ? process : undefined,
      }),
      evaluation,
    );
    const totals = rollup(
      nominal.filter(({ signal }) => !signal),
      (own) => sum(own, (tally) => (tally.counted.rows > 0 ? tally.whole.weight * factorOf(tally) : 0)),
      ({ process }) => process,
    );
    const [largest, most = 0] = greatest(totals, ([, total]) => total) ?? [];
    if (largest === undefined || most <= 0) throw new InputError('A fit needs a positive background.');
    const hasYield = (process: string): boolean => (totals.get(process) ?? 0) > 0;
    const nameOf = ({ signal, sample, process }: Tally): string =>
      signal ? samples[sample].group : hasYield(process) ? process : largest;
    const isFitted = ({ signal, sample }: Pick<Tally, 'signal' | 'sample'>): boolean =>
      !own || !signal || samples[sample].group === own.signal;
    const byProcess = (all: Tally[]): Map<boolean, Map<string, Passing[]>> =>
      rollup(
        all.filter(isFitted),
        (parts) => parts.map((tally) => passing(tally, factorOf(tally))),
        ({ signal }) => signal,
        nameOf,
      );

    const shifted = varied.map((variation, done) => {
      report({ fraction: done / varied.length, message: variation.name });
      const sets = PARTS.map((part, at) => {
        const frame = variation.frame(part);
        return { frame, cells: variation.kind === 'weight' ? cells[at] : cellsIn(frame, part) };
      });
      return byProcess(talliesOf(sets));
    });
    const unshifted = byProcess(nominal);
    const processes = (signal: boolean): ScoredProcess[] =>
      [...(unshifted.get(signal) ?? [])].map(([name, parts]) => ({
        name,
        parts,
        varied: shifted.map((under) =>
          FIT_SCORES.map((_, at) => sum(under.get(signal)?.get(name) ?? [], ({ weight }) => weight[at])),
        ),
      }));

    function training(): ScoredProcesses['training'] {
      const { train, test } = frames;
      const ofRow = scored(train);
      const sets = [{ frame: train, cells: cellsOf(ofRow) }, { frame: test }];
      const tallied = tallies(sets.map(inWindow)).filter(isFitted);
      const shown = (row: number): number =>
        isFitted({ signal: train.labels[row] === 1, sample: train.samples[row] }) ? ofRow[row] : NaN;
      return {
        ends: endsOf(tallied, factorOf, backgroundRows(nominal) / backgroundRows(tallied)),
        margins: classHistogram(train, { ...centralRange(ofRow), bins: SCORE_BINS }, shown),
      };
    }

    const note = (text: string, names: string[]): string[] =>
      names.length > 0 ? [`${text}: ${listed([...new Set(names)])}.`] : [];
    const uncounted = nominal.filter(({ counted }) => counted.rows === 0);
    return {
      countsAll,
      variations: varied.map(({ name }) => name),
      signals: processes(true),
      backgrounds: processes(false),
      training: own && training(),
      notes: [
        ...note(
          'Left out, as they are for training only',
          context.samples.filter((_, at) => onlyTrains(at)),
        ),
        ...note(
          'With no test events, these add only an uncertainty, where a k-fold model would count them',
          uncounted.map(({ sample, process }) =>
            process === samples[sample].group ? context.samples[sample] : process,
          ),
        ),
        ...note(
          `With no positive yield, these are counted with ${largest}`,
          [...totals.keys()].filter((process) => !hasYield(process)),
        ),
      ],
    };
  },

  dataScores: ({ cut, window, own }, { frames: { data }, used: [{ folder, result }] }) => {
    const counts = FIT_SCORES.map(() => 0);
    const cells = cellsOf(margins(storedModel(folder).classifier, own ? atHypothesis(data, own) : data));
    const { weights } = windowed(data, window, true);
    cells.forEach((cell, row) => (counts[cell] += weights[row]));
    const limit = cut === null ? 1 : blindFrom(requireClassifier(result), cut);
    return counts.map((count, cell) => (FIT_SCORES[cell - 1] > limit ? null : count));
  },
};
