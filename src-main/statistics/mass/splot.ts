// An extended likelihood fit of a peak on a smooth background, and its sWeights (Pivk and Le Diberder, 2005).
import { range, sum } from 'd3-array';
import type { FittedParameter, Splot } from '../../contract/from-data.ts';
import { dot, inverseCurvature, minimise } from '../fit/minimise.ts';
import { CELLS, centreOf, findPeak, massAt, positionIn, type Spectrum } from './spectrum.ts';

type Shapes = Pick<Splot, 'peak' | 'continuum'>;
type Density = (position: number) => number;

const STEP = 1e-5;
const CENTRES = Float64Array.from(range(CELLS), centreOf);

/** Each is the value at a place in the minimiser's space, where steps of 1 are large and the origin is the first guess. */
function parametersOf(spectrum: Spectrum, { peak }: Shapes): ((at: number) => number)[] {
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

/** The Crystal Ball's tail is on the low side. Without one it is a Gaussian. */
function peakShape(mean: number, sigma: number, alpha = Infinity, power = 1): Density {
  return (position) => {
    const z = (position - mean) / sigma;
    if (z > -alpha) return Math.exp((-z * z) / 2);
    return Math.exp((-alpha * alpha) / 2 - power * Math.log1p((-alpha * (z + alpha)) / power));
  };
}

/** Gives the signal's and the background's shares of their events in a cell. */
function densitiesOf({ continuum }: Shapes, [, , slope, mean, sigma, alpha, power]: number[]): Density[] {
  const background: Density =
    continuum === 'linear'
      ? (position) => 1 + Math.tanh(slope) * (2 * position - 1)
      : (position) => Math.exp(slope * (position - 0.5));
  return [peakShape(mean, sigma, alpha, power), background].map((shape) => {
    const area = CENTRES.reduce((total, centre) => total + shape(centre), 0);
    return (position) => shape(position) / area;
  });
}

export interface MassFit {
  /** The first are the yields of signal and background, and the peak's mean and width. */
  parameters: FittedParameter[];
  /** The events that each of signal and background is expected to have in each cell. */
  expected: Float64Array[];
  /** The signal's and then the background's. */
  sWeights: ((mass: number) => number)[];
}

function sWeightsOf(spectrum: Spectrum, densities: Density[], expected: Float64Array): MassFit['sWeights'] {
  const information = (first: number, second: number): number =>
    sum(CENTRES, (centre, cell) => {
      const product = densities[first](centre) * densities[second](centre);
      return (spectrum.weight[cell] * product) / expected[cell] ** 2;
    });
  const [ss, sb, bb] = [information(0, 0), information(0, 1), information(1, 1)];
  const covariance = [
    [bb, -sb],
    [-sb, ss],
  ].map((row) => row.map((element) => element / (ss * bb - sb * sb)));
  // At the maximum of the likelihood each row sums to its yield, and so an event's two weights sum to 1.
  const yields = covariance.map((row) => sum(row));
  return covariance.map(([ofSignal, ofBackground]) => (mass) => {
    const position = positionIn(spectrum.range, mass);
    const [signal, background] = [densities[0](position), densities[1](position)];
    return (ofSignal * signal + ofBackground * background) / (yields[0] * signal + yields[1] * background);
  });
}

/** The errors are the sandwich estimate, which holds for weighted events too. */
export function fitMass(spectrum: Spectrum, shapes: Shapes): MassFit {
  const { weight, weightSquared, range: masses } = spectrum;
  const scales = parametersOf(spectrum, shapes);
  const valuesAt = (place: Float64Array): number[] => scales.map((scale, index) => scale(place[index]));
  function expectedAt(place: Float64Array): Float64Array {
    const values = valuesAt(place);
    const [signal, background] = densitiesOf(shapes, values);
    return CENTRES.map((centre) => values[0] * signal(centre) + values[1] * background(centre));
  }
  // The likelihood is taken per effective event, so that the scale of the weights changes no step.
  const unit = sum(weightSquared) / sum(weight, Math.abs);
  const flat = sum(weight, Math.abs) / CELLS;

  function evaluate(place: Float64Array) {
    const expected = expectedAt(place);
    const slopes = scales.map((_, index) => {
      const [up, down] = [STEP, -STEP].map((step) => expectedAt(place.with(index, place[index] + step)));
      return up.map((value, cell) => (value - down[cell]) / (2 * STEP));
    });
    const terms = expected.map((own, cell) => own - (weight[cell] && weight[cell] * Math.log(own / flat)));
    const residuals = expected.map((own, cell) => (1 - (weight[cell] && weight[cell] / own)) / unit);
    // No spectrum is likelier than one with all its events in one cell, so the value is never negative.
    const value = terms.reduce((total, term) => total + term, flat * CELLS * Math.log(CELLS)) / unit;
    const gradient = Float64Array.from(slopes, (slope) => dot(slope, residuals));
    return { value: expected.some((own) => own < 0) ? NaN : value, gradient, place, expected, slopes };
  }
  const scoresOf = ({ expected, slopes }: ReturnType<typeof evaluate>): Float64Array[] =>
    range(CELLS).map((cell) =>
      Float64Array.from(slopes, (slope) => slope[cell] / Math.sqrt(expected[cell] * unit) || 0),
    );

  const best = minimise(scales.length, evaluate, scoresOf, 1e-13);
  const { place, expected } = best;
  const scores = scoresOf(best);
  const values = valuesAt(place);
  const errors = inverseCurvature(scales.length, scores).map((row, index) => {
    const variance = sum(
      scores,
      (score, cell) => (dot(row, score) ** 2 * weightSquared[cell]) / expected[cell],
    );
    const slope = (scales[index](place[index] + STEP) - values[index]) / STEP;
    return slope * Math.sqrt(variance / unit);
  });

  const width = masses[1] - masses[0];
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
  const tilt = Math.tanh(values[2]);
  const densities = densitiesOf(shapes, values);
  return {
    parameters: [
      parameter('Signal', 0),
      parameter('Background', 1),
      parameter('Mean', 3, width, massAt(masses, values[3])),
      parameter('Width', 4, width),
      ...(shapes.peak === 'crystal-ball' ? [parameter('Tail start', 5), parameter('Tail power', 6)] : []),
      shapes.continuum === 'linear'
        ? parameter('Slope', 2, (2 * (1 - tilt * tilt)) / width, (2 * tilt) / width)
        : parameter('Slope', 2, 1 / width),
    ],
    expected: densities.map((density, index) => CENTRES.map((centre) => values[index] * density(centre))),
    sWeights: sWeightsOf(spectrum, densities, expected),
  };
}
