// The weights that make signal and background of recorded data.
import { extent, greatest, range, sum } from 'd3-array';
import { dataClassesOf, isFromData } from '../contract/data/twins.ts';
import type { FromData, Splot } from '../contract/from-data.ts';
import {
  type Interval,
  intervalText,
  type MassWindow,
  overlap,
  windowExpression,
} from '../contract/mass-window.ts';
import { counted, listed, rounded } from '../contract/wording.ts';
import type { RowStates } from '../kernels/events.ts';
import { inSlices } from '../numerics/slices.ts';
import { addSidebandEvent, emptySidebandSums, transferFactors } from '../statistics/mass/sidebands.ts';
import {
  addEvent,
  CELLS,
  centreOf,
  emptySpectrum,
  massAt,
  type Spectrum,
} from '../statistics/mass/spectrum.ts';
import { fitMass, type MassFit } from '../statistics/mass/splot.ts';
import { cutArray } from '../store/arrays.ts';
import type { Events } from './events.ts';
import type { Span } from './identity.ts';
import type { Population } from './population.ts';

/** An event may count for at most this many. */
const MAX_WEIGHT = 20;
const MIN_EVENTS = 50;
/** In standard errors of the signal's yield. */
const MIN_SIGNIFICANCE = 4;

/** How the data were told apart. */
export interface Unmixing {
  /** What the weights come to, in a sentence. */
  summary: string;
  /** Why they cannot be, in which case the weights are left as they were. */
  problem: string | null;
  fitted?: { spectrum: Spectrum; fit: MassFit; extremes: Interval };
}

/** The factors are the signal's and the background's, by row. */
type Outcome = Unmixing & { factors?: ((row: number) => number)[] };
type Visitor = (visit: (row: number, weight: number) => void) => Promise<void>;

const refusal = (problem: string): Outcome => ({ summary: '', problem });

async function bySidebands(events: Events, marked: MassWindow, eachEvent: Visitor): Promise<Outcome> {
  const { variable, window, sidebands } = marked;
  if (sidebands.length === 0)
    return refusal(`No sideband of ${variable} is marked. Mark one beside the window.`);
  const all = [window, ...sidebands];
  const crossing = all.filter((own) => all.some((other) => other !== own && overlap(own, other)));
  if (crossing.length > 0)
    return refusal(
      `The ranges ${listed(crossing.map(intervalText))} of ${variable} overlap. Move them apart.`,
    );

  const [masses, inWindow] = [
    await events.feature(variable),
    await events.array(cutArray(windowExpression(marked))),
  ];
  const totals = sidebands.map(() => ({ weight: 0, least: Infinity, most: -Infinity }));
  const distance = ([low, high]: Interval, mass: number): number => Math.max(low - mass, mass - high);
  function nearestTo(mass: number): number {
    let nearest = 0;
    for (let at = 1; at < sidebands.length; at++)
      if (distance(sidebands[at], mass) < distance(sidebands[nearest], mass)) nearest = at;
    return nearest;
  }
  const sums = emptySidebandSums();
  let [rows, rowsInWindow] = [0, 0];
  await eachEvent((row, own) => {
    rowsInWindow += inWindow[row];
    if (inWindow[row]) return;
    const mass = masses[row];
    const total = totals[nearestTo(mass)];
    total.weight += own;
    total.least = Math.min(total.least, mass);
    total.most = Math.max(total.most, mass);
    rows++;
    addSidebandEvent(sums, mass, own);
  });
  const empty = sidebands.filter((_, at) => !(totals[at].weight > 0));
  if (empty.length > 0)
    return refusal(
      `No selected data lie in the sideband ${listed(empty.map(intervalText))} of ${variable}. Move it, or loosen a cut.`,
    );

  const where = `the window ${intervalText(window)} of ${variable}`;
  // Data that give only the background may well be blinded there.
  if (rowsInWindow === 0 && dataClassesOf(events.analysis) !== 'background')
    return refusal(`No selected data lie in ${where}. Move it, or loosen a cut.`);

  // A sideband that reaches past the end of the data would look emptier than the background is.
  const filled = sidebands.map(([low, high], at): Interval => {
    const { least, most } = totals[at];
    if (rows < MIN_EVENTS || least === most) return [low, high];
    return high <= window[0] ? [Math.max(low, least), high] : [low, Math.min(high, most)];
  });
  const transfers = transferFactors({ ...marked, sidebands: filled }, sums);
  const largest = Math.max(...transfers);
  if (!(largest <= MAX_WEIGHT))
    return refusal(
      `An event in the sidebands ${listed(sidebands.map(intervalText))} would stand for ${rounded(largest)} in ${where}. Widen them, or move them nearer.`,
    );
  const each = [...new Set(transfers.map((transfer) => rounded(transfer)))].join(' or ');
  const background = sum(totals, ({ weight }, at) => weight * transfers[at]);
  const transferOf = (row: number): number => transfers[nearestTo(masses[row])];
  return {
    summary: `The ${counted(rows, 'event')} in the sidebands count ${each} each, for a background of ${rounded(background)} in ${where}.`,
    problem: null,
    factors: [(row) => (inWindow[row] ? 1 : -transferOf(row)), transferOf],
  };
}

async function byColumn(events: Events, column: string, eachEvent: Visitor): Promise<Outcome> {
  const values = await events.feature(column);
  let [missing, largest, signal, total] = [0, 0, 0, 0];
  await eachEvent((row, weight) => {
    if (Number.isNaN(values[row])) missing++;
    if (Math.abs(values[row]) > Math.abs(largest)) largest = values[row];
    signal += weight * values[row];
    total += weight;
  });
  if (missing > 0)
    return refusal(`The sWeight ${column} is missing in ${counted(missing, 'event')}. Cut those away.`);
  if (Math.abs(largest) > MAX_WEIGHT)
    return refusal(
      `${column} reaches ${rounded(largest)}, and an sWeight beyond ±${MAX_WEIGHT} would outweigh the rest. Check the column, or cut such events away.`,
    );
  return {
    summary: `The sWeights in ${column} give ${rounded(signal)} signal and ${rounded(total - signal)} background events.`,
    problem: null,
    factors: [(row) => values[row], (row) => 1 - values[row]],
  };
}

/** Says what is wrong with a fit, to follow its name. */
function whyFailed(
  { range: masses, weightSquared }: Spectrum,
  { parameters, sWeights }: MassFit,
): string | null {
  const [signal, background, { value: mean }, { value: sigma }] = parameters;
  const width = masses[1] - masses[0];
  const peak = `${rounded(signal.value)} ± ${rounded(signal.error, 2)} events at ${rounded(mean)}, ${rounded(sigma, 2)} wide`;
  if (
    !(signal.value > MIN_SIGNIFICANCE * signal.error) ||
    mean < masses[0] ||
    mean > masses[1] ||
    sigma > width / 4
  )
    return `finds no clear peak: its best is ${peak}`;
  if (sigma < (2 * width) / CELLS) return `finds a peak too narrow for so wide a range: ${peak}`;
  if (!(background.value > 0)) return `finds no background under its peak of ${peak}`;
  const filled = range(CELLS).flatMap((cell) =>
    weightSquared[cell] > 0 ? massAt(masses, centreOf(cell)) : [],
  );
  const worst = greatest(filled, (mass) => Math.abs(sWeights[0](mass))) ?? mean;
  if (Math.abs(sWeights[0](worst)) <= MAX_WEIGHT) return null;
  return `can hardly tell the peak from the background: the sWeight is ${rounded(sWeights[0](worst))} at ${rounded(worst)}`;
}

async function byFit(events: Events, splot: Splot, eachEvent: Visitor): Promise<Outcome> {
  const masses = await events.feature(splot.variable);
  let [low, high, rows, total] = [Infinity, -Infinity, 0, 0];
  await eachEvent((row, weight) => {
    if (masses[row] < low) low = masses[row];
    if (masses[row] > high) high = masses[row];
    rows++;
    total += weight;
  });
  if (rows < MIN_EVENTS || !(low < high) || !(total > 0)) {
    const where = splot.range ? ` from ${intervalText(splot.range)}` : '';
    return refusal(
      `A fit needs ${MIN_EVENTS} events that differ in ${splot.variable} and weigh more than 0, and the data have ${counted(rows, 'event')}${where}. Widen the range, or loosen a cut.`,
    );
  }
  const spectrum = emptySpectrum([low, high]);
  await eachEvent((row, weight) => addEvent(spectrum, masses[row], weight));
  const fit = fitMass(spectrum, splot);
  const fitted = {
    spectrum,
    fit,
    extremes: extent(range(CELLS), (cell) =>
      fit.sWeights[0](massAt([low, high], centreOf(cell))),
    ) as Interval,
  };
  const name = `The fit to ${splot.variable} from ${rounded(low)} to ${rounded(high)}`;
  const failure = whyFailed(spectrum, fit);
  if (failure) return { ...refusal(`${name} ${failure}. Choose another range or other shapes.`), fitted };
  const [signal, background] = fit.parameters.map(
    ({ value, error }) => `${rounded(value)} ± ${rounded(error, 2)}`,
  );
  return {
    summary: `${name} finds ${signal} signal and ${background} background events.`,
    problem: null,
    fitted,
    factors: fit.sWeights.map(
      (sWeight) => (row) => (masses[row] >= low && masses[row] <= high ? sWeight(masses[row]) : 0),
    ),
  };
}

/** Gives the rows of the data their classes' weights. The cuts of `massCut` must be among the steps. */
export async function unmix(
  events: Events,
  method: FromData,
  { spans, reach, steps, weights: given }: Population & RowStates,
): Promise<{ weights: Float64Array; unmixing: Unmixing }> {
  const { samples } = events.analysis;
  const ofData = spans.filter(({ source }) => isFromData(samples[source.sample]));
  const eachIn = ({ start, end }: Span, visit: (row: number) => unknown): Promise<void> =>
    inSlices(start, end, (from, to) => {
      for (let row = from; row < to; row++) visit(row);
    });
  const once = ofData.filter(({ source }) => !ofData.some((other) => other.source.number === source.twinOf));
  const eachEvent: Visitor = async (visit) => {
    for (const span of once) await eachIn(span, (row) => reach[row] === steps && visit(row, given[row]));
  };

  let outcome: Outcome;
  if (method.kind === 'sidebands') outcome = await bySidebands(events, method, eachEvent);
  else if (method.kind === 'sweight') outcome = await byColumn(events, method.column, eachEvent);
  else outcome = await byFit(events, method, eachEvent);

  const { factors, ...unmixing } = outcome;
  if (!factors) return { weights: given, unmixing };
  const [weights, hasMassCut] = [given.slice(), method.kind !== 'sweight'];
  for (const span of ofData) {
    const factor = factors[samples[span.source.sample].role === 'signal' ? 0 : 1];
    // The cut flow shows rows that are not selected too, and those outside the mass's ranges are of neither class.
    await eachIn(span, (row) => (weights[row] *= (hasMassCut && reach[row] === 0 ? 0 : factor(row)) || 0));
  }
  return { weights, unmixing };
}
