// The plot of the data's mass, and the checks of the classes that were taken from it.
import { greatest, range, sum } from 'd3-array';
import { setFeatures } from '../../contract/data/edits.ts';
import { dataSamples, isFromData, methodOf, withoutFromData } from '../../contract/data/twins.ts';
import type { Finding } from '../../contract/findings.ts';
import type { FromData, MassFitView, MassView } from '../../contract/from-data.ts';
import { listed, rounded } from '../../contract/wording.ts';
import { thinRows } from '../../frames/sampling.ts';
import { rowsOfSamples } from '../../inspection/edits/from-data.ts';
import { note, problem } from '../../inspection/findings/finding.ts';
import { rangeOf } from '../../frames/axis.ts';
import { fill } from '../../inspection/views/binning.ts';
import { gather } from '../../kernels/gather.ts';
import { compareGroups } from '../../metrics/two-sample.ts';
import { filterRows } from '../../numerics/rows.ts';
import type { Events } from '../../selection/events.ts';
import type { Unmixing } from '../../selection/from-data.ts';
import { selectionOf } from '../../selection/selection.ts';
import { CELLS } from '../../statistics/mass/spectrum.ts';

/** Each holds a whole number of the fit's cells. */
const BINS = 64;
/** A fit is flagged when its χ² is this many standard deviations above its degrees of freedom. */
const POOR_FIT = 5;
const MAX_EVENTS = 50_000;
/** The chance of flagging any independent feature, and the smallest distance worth a flag. */
const DEPENDENT = { p: 0.01, distance: 0.05 };

const merged = (cells: Float64Array): number[] =>
  range(BINS).map((bin) => sum(cells.subarray((bin * CELLS) / BINS, ((bin + 1) * CELLS) / BINS)));

function fitView({ spectrum, fit, extremes }: NonNullable<Unmixing['fitted']>): MassFitView {
  const [signal, background] = fit.expected.map(merged);
  // The variance is the model's, as that of a bin's own few events would make every deficit look large.
  const unit = sum(spectrum.weightSquared) / sum(spectrum.weight);
  const pulls = merged(spectrum.weight).map((seen, bin) => {
    const expected = signal[bin] + background[bin];
    return (seen - expected) / Math.sqrt(expected * unit) || 0;
  });
  const { parameters } = fit;
  const chiSquare = sum(pulls, (pull) => pull * pull);
  return { parameters, signal, background, pulls, chiSquare, degrees: BINS - parameters.length, extremes };
}

export async function massView(events: Events): Promise<MassView | null> {
  const method = methodOf(events.analysis);
  const { unmixing } = await selectionOf(events);
  if (!method || !unmixing) return null;
  const { summary, problem: refusal, fitted } = unmixing;
  const column = method.kind === 'sweight' ? (method.variable ?? method.column) : method.variable;
  const drawn = { column, summary, problem: refusal };
  if (fitted) {
    const {
      range: [low, high],
      weight,
      weightSquared,
    } = fitted.spectrum;
    const data = {
      rows: merged(weightSquared),
      weight: merged(weight),
      weightSquared: merged(weightSquared),
    };
    return { ...drawn, low, high, data, fit: fitView(fitted) };
  }
  const plain = events.edited({ ...withoutFromData(events.analysis), reweighting: null });
  const rows = await rowsOfSamples(
    plain,
    dataSamples(events.analysis).map(({ name }) => name),
  );
  const values = await plain.feature(column);
  const { min, max } = rangeOf(values, rows);
  const [low, high] = min < max ? [min, max] : [0, 1];
  const { unlabelled } = await fill(values, rows, await selectionOf(plain), { low, high, bins: BINS });
  return { ...drawn, low, high, data: unlabelled.sums, fit: null };
}

function* poorFit({ fitted }: Unmixing, variable: string): Iterable<Finding> {
  if (!fitted) return;
  const { chiSquare, degrees, pulls } = fitView(fitted);
  if (chiSquare < degrees + POOR_FIT * Math.sqrt(2 * degrees)) return;
  const worst = greatest(range(BINS), (bin) => Math.abs(pulls[bin])) ?? 0;
  const [low, high] = fitted.spectrum.range;
  const [from, to] = [worst, worst + 1].map((edge) => rounded(low + ((high - low) * edge) / BINS));
  const message =
    `The fit to ${variable} is poor, with a χ² of ${rounded(chiSquare, 3)} for ${degrees} degrees of freedom, so its sWeights may be biased. ` +
    `Its worst pull is ${rounded(pulls[worst], 2)}, from ${from} to ${to}. Narrow the range, or choose other shapes.`;
  yield problem('mass', [variable], message);
}

/** Compares the lower and the upper half in mass of the events that lie clear of the peak. */
async function* dependentFeatures(
  events: Events,
  method: FromData,
  variable: string,
): AsyncIterable<Finding> {
  const { analysis } = events;
  const { weights, labels, keys } = await selectionOf(events);
  const own = analysis.samples.filter(isFromData);
  const ofBackground = own.filter(({ role }) => role === 'background');
  const all = await rowsOfSamples(
    events,
    (ofBackground.length > 0 ? ofBackground : own).map(({ name }) => name),
  );
  const masses = await events.feature(variable);
  const heaviest =
    greatest(thinRows(all, MAX_EVENTS), (row) => (labels[row] ? -weights[row] : weights[row])) ?? 0;
  // Far from the peak the weights level off at their extreme.
  const isClear = (row: number): boolean =>
    method.kind === 'sidebands' ? !labels[row] || weights[row] < 0 : weights[row] / weights[heaviest] > 0.9;
  const rows = thinRows(
    filterRows(all, (row) => isClear(row) && !Number.isNaN(masses[row])),
    MAX_EVENTS,
  );
  const middle = gather(masses, rows).sort()[rows.length >> 1];
  const halves = {
    labels: Uint8Array.from(rows, (row) => Number(masses[row] >= middle)),
    weights: new Float64Array(rows.length).fill(1),
    samples: new Uint16Array(rows.length),
    keys: gather(keys, rows),
  };
  if (!halves.labels.includes(0)) return;
  const { features } = analysis;
  const tests = await events.mapFeatures(features, (values, index) => ({
    name: features[index],
    ...compareGroups(halves, gather(values, rows)),
  }));
  const flagged = tests
    .filter(({ p, distance }) => p < DEPENDENT.p / features.length && distance > DEPENDENT.distance)
    .sort((a, b) => b.distance - a.distance);
  if (flagged.length === 0) return;
  const names = flagged.map(({ name }) => name);
  const several = names.length > 1;
  const message =
    `In the background, ${listed(flagged.map(({ name, distance }) => `${name} (${distance.toFixed(2)})`))} ${several ? 'depend' : 'depends'} on ${variable}, ` +
    `by the Kolmogorov-Smirnov distance below and above ${rounded(middle)}. ` +
    `${method.kind === 'sidebands' ? 'Sidebands stand' : 'sWeights hold'} only for features that do not, and a model could learn the mass instead.`;
  const fix = {
    label: several ? 'Leave them out' : 'Leave it out',
    edit: setFeatures(analysis, names, false),
  };
  yield problem('mass', names, message, fix);
}

export async function fromDataFindings(events: Events): Promise<Finding[]> {
  const method = methodOf(events.analysis);
  const { unmixing } = await selectionOf(events);
  if (!method || !unmixing) return [];
  const { variable } = method;
  const columns = variable === null ? [] : [variable];
  if (unmixing.problem !== null) return [problem('mass', columns, unmixing.problem)];
  const findings = [note('mass', columns, unmixing.summary)];
  if (variable === null) {
    const message =
      'The mass behind the sWeights is not among the columns, so no feature was checked for depending on it.';
    return [...findings, note('mass', [], message)];
  }
  findings.push(...poorFit(unmixing, variable));
  for await (const finding of dependentFeatures(events, method, variable)) findings.push(finding);
  return findings;
}
