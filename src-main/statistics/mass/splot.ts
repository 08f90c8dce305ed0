// An extended likelihood fit of a peak on a smooth background, and its sWeights (Pivk and Le Diberder, 2005).
import { range, sum } from 'd3-array';
import type { FittedParameter, Splot } from '../../contract/from-data.ts';
import { type Evaluated, inverseCurvature, minimise } from '../fit/minimise.ts';
import { dot } from '../dot.ts';
import { type Cells, continuumAt, continuumCells, type Peak, peakAt, peakCells } from './shapes.ts';
import { CELLS, findPeak, massAt, positionIn, type Spectrum } from './spectrum.ts';

type Shapes = Pick<Splot, 'peak' | 'continuum'>;

/** The places of the parameters. The peak's own follow its mean. */
const [SIGNAL, BACKGROUND, SLOPE, MEAN, WIDTH, TAIL_START, TAIL_POWER] = range(7);
const STEP = 1e-5;
const TOLERANCE = 1e-13;
/** The curvature is summed over runs of so many cells, which is fine enough for a first step. */
const COARSE_CELLS = 16;

export interface MassFit {
  /** The first are the yields of signal and background, and the peak's mean and width. */
  parameters: FittedParameter[];
  /** The events that each of signal and background is expected to have in each cell. */
  expected: Float64Array[];
  /** The signal's and then the background's. */
  sWeights: ((mass: number) => number)[];
}

interface Point extends Evaluated {
  place: Float64Array;
  values: number[];
  /** The signal's and the background's. */
  cells: Cells[];
  /** The events in each cell, and their derivatives by each parameter. */
  expected: Float64Array;
  slopes: Float64Array[];
}

/** Each gives a parameter's value at a place in the minimiser's space, where a step of 1 is large and 0 is the first guess. */
function scalesOf(spectrum: Spectrum, { peak }: Shapes): ((at: number) => number)[] {
  const total = sum(spectrum.weight);
  const { centre, halfWidth, excess } = findPeak(spectrum);
  const share = Math.min(Math.max(excess / total, 0.001), 0.9);
  const tail = [(at: number) => 1.5 * Math.exp(at), (at: number) => 3 * Math.exp(at)];
  return [
    (at) => total * (share + at),
    (at) => total * (1 - share + at),
    (at) => at,
    (at) => centre + at * halfWidth,
    (at) => (halfWidth / 1.5) * Math.exp(at),
    ...(peak === 'crystal-ball' ? tail : []),
  ];
}

function combined(
  first: Float64Array,
  ofFirst: number,
  second: Float64Array,
  ofSecond: number,
): Float64Array {
  const both = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) both[cell] = ofFirst * first[cell] + ofSecond * second[cell];
  return both;
}

/** The negative logarithm of the likelihood, in `unit`s of weight, at any place. */
function likelihoodOf(
  { weight }: Spectrum,
  { continuum }: Shapes,
  scales: ReturnType<typeof scalesOf>,
  unit: number,
): (place: Float64Array) => Point {
  const size = sum(weight, Math.abs);
  const cellsOf = (species: number, values: number[]): Cells =>
    species === SIGNAL ? peakCells(values.slice(MEAN) as Peak) : continuumCells(continuum, values[SLOPE]);
  return (place) => {
    const values = scales.map((scale, index) => scale(place[index]));
    const cells = [SIGNAL, BACKGROUND].map((species) => cellsOf(species, values));
    const expected = combined(
      cells[SIGNAL].shares,
      values[SIGNAL],
      cells[BACKGROUND].shares,
      values[BACKGROUND],
    );
    // A parameter moves only its own species, and a yield leaves even that one's shape alone.
    const slopes = scales.map((scale, index) => {
      const species = index === BACKGROUND || index === SLOPE ? BACKGROUND : SIGNAL;
      const [up, down] = [STEP, -STEP].map((step) => values.with(index, scale(place[index] + step)));
      const [above, below] = [up, down].map(
        (own) => (index < SLOPE ? cells[species] : cellsOf(species, own)).shares,
      );
      return combined(above, up[species] / (2 * STEP), below, -down[species] / (2 * STEP));
    });
    const residuals = new Float64Array(CELLS);
    let value = 0;
    for (let cell = 0; cell < CELLS; cell++) {
      const [own, seen] = [expected[cell], weight[cell]];
      // Against the size of the whole, no logarithm is positive, and so the value is never negative.
      value += own < 0 ? NaN : own - (seen && seen * Math.log(own / size));
      residuals[cell] = (1 - (seen && seen / own)) / unit;
    }
    const gradient = Float64Array.from(slopes, (slope) => dot(slope, residuals));
    return { value: value / unit, gradient, place, values, cells, expected, slopes };
  };
}

/** The outer products of these sum to Fisher's information. Each is of a run of `step` cells. */
function scoresOf({ expected, slopes }: Point, unit: number, step: number): Float64Array[] {
  return range(step >> 1, CELLS, step).map((cell) => {
    const score = new Float64Array(slopes.length);
    const factor = Math.sqrt(step / (expected[cell] * unit));
    for (let index = 0; index < score.length; index++) score[index] = slopes[index][cell] * factor || 0;
    return score;
  });
}

function sWeightsOf(
  { weight, range: masses }: Spectrum,
  { continuum }: Shapes,
  best: Point,
): MassFit['sWeights'] {
  const { values, cells, expected } = best;
  const information = (first: number, second: number): number =>
    sum(
      weight,
      (seen, cell) => (seen * cells[first].shares[cell] * cells[second].shares[cell]) / expected[cell] ** 2,
    );
  const [ss, sb, bb] = [information(0, 0), information(0, 1), information(1, 1)];
  const covariance = [
    [bb, -sb],
    [-sb, ss],
  ].map((row) => row.map((element) => element / (ss * bb - sb * sb)));
  // At the maximum of the likelihood each row sums to its yield, and so an event's two weights sum to 1.
  const [signalYield, backgroundYield] = covariance.map((row) => sum(row));
  const [slope, mean, sigma, alpha, power] = values.slice(SLOPE);
  const areas = cells[BACKGROUND].area / cells[SIGNAL].area;
  return covariance.map(([ofSignal, ofBackground]) => (mass) => {
    const position = positionIn(masses, mass);
    const peak = peakAt(position, mean, sigma, alpha, power);
    const odds = peak && (areas * peak) / continuumAt(position, continuum, slope);
    return (ofSignal * odds + ofBackground) / (signalYield * odds + backgroundYield);
  });
}

/** The errors are the sandwich estimate, which holds for weighted events too. */
export function fitMass(spectrum: Spectrum, shapes: Shapes): MassFit {
  const { weight, weightSquared, range: masses } = spectrum;
  const scales = scalesOf(spectrum, shapes);
  // The likelihood is taken per effective event, so that the scale of the weights changes no step.
  const unit = sum(weightSquared) / sum(weight, Math.abs);
  const likelihood = likelihoodOf(spectrum, shapes, scales, unit);
  const best = minimise(
    scales.length,
    likelihood,
    (origin) => scoresOf(origin, unit, COARSE_CELLS),
    TOLERANCE,
  );

  const { place, values, cells, expected } = best;
  const scores = scoresOf(best, unit, 1);
  const errors = inverseCurvature(scales.length, scores).map((row, index) => {
    const variance = sum(
      scores,
      (score, cell) => (dot(row, score) ** 2 * weightSquared[cell]) / expected[cell],
    );
    return ((scales[index](place[index] + STEP) - values[index]) / STEP) * Math.sqrt(variance / unit);
  });
  const parameter = (
    name: string,
    index: number,
    factor = 1,
    value = values[index] * factor,
  ): FittedParameter => ({
    name,
    value,
    error: errors[index] * factor,
  });
  const [width, tilt] = [masses[1] - masses[0], Math.tanh(values[SLOPE])];
  return {
    parameters: [
      parameter('Signal', SIGNAL),
      parameter('Background', BACKGROUND),
      parameter('Mean', MEAN, width, massAt(masses, values[MEAN])),
      parameter('Width', WIDTH, width),
      ...(shapes.peak === 'crystal-ball'
        ? [parameter('Tail start', TAIL_START), parameter('Tail power', TAIL_POWER)]
        : []),
      shapes.continuum === 'linear'
        ? parameter('Slope', SLOPE, (2 * (1 - tilt * tilt)) / width, (2 * tilt) / width)
        : parameter('Slope', SLOPE, 1 / width),
    ],
    expected: cells.map(({ shares }, species) => shares.map((share) => values[species] * share)),
    sWeights: sWeightsOf(spectrum, shapes, best),
  };
}
