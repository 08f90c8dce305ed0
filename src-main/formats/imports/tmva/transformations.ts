import { range } from 'd3-array';
import { InputError } from '../../../contract/errors.ts';
import type { Curve, Step } from '../../../contract/model/steps.ts';
import { curveOf, readCumulative } from './cumulative.ts';
import { atMost, childOf, childrenOf, numberAt, numbersIn, type XmlElement } from './xml.ts';

export interface Transformation {
  /** What it does to each variable's value, in TMVA's own arithmetic. Null where it mixes variables. */
  maps: ((value: number) => number)[] | null;
  steps(): Step[];
  /** A regression's own value is the offset plus the factor times the one that was learned. */
  target?: { offset: number; factor: number };
}

/** `chosen` are the positions, among all `count` variables, of those that it transforms. */
type Reader = (element: XmlElement, chosen: number[], count: number) => Transformation;

const MAX_TRANSFORMED = 1000;
const MAX_TRANSFORMATIONS = 10;

const { fround } = Math;

/**
 * (value − zero) × slope, as a curve, since standardisation would hold its result within a limit. Its knots are
 * powers of 256 from the zero, so that interpolating between them loses no digit of a float32.
 */
function line(zero: number, slope: number): Curve {
  const sizes = range(-24, 100, 8).map((power) => 2 ** power * (Math.abs(zero) || 1));
  const offsets = [...sizes.map((size) => -size).reverse(), 0, ...sizes];
  return { x: offsets.map((offset) => zero + offset), y: offsets.map((offset) => offset * slope) };
}
const UNCHANGED = line(0, 1);

/** One for every variable: the next of `own` for a chosen one, and `otherwise` for the rest. */
function spread<T>(own: T[], chosen: number[], count: number, otherwise: T): T[] {
  if (own.length !== chosen.length)
    throw new InputError('it is damaged, as a transformation lacks a variable');
  return range(count).map((variable) => own[chosen.indexOf(variable)] ?? otherwise);
}

const isTarget = ({ attributes }: XmlElement): boolean => attributes.Type === 'Target';

/** Whether it also transforms a regression's target, after its variables. */
function hasTarget(element: XmlElement): boolean {
  const inputs = childrenOf(childrenOf(childrenOf(element, 'Selection')[0], 'Input')[0]);
  const place = inputs.findIndex(isTarget);
  if (place < 0) return false;
  if (element.attributes.Name === 'Normalize' && place === inputs.length - 1) return true;
  throw new InputError(
    `its transformation ${element.attributes.Name} of the target cannot be undone. Only N can, after the variables`,
  );
}

const readNormalisation: Reader = (element, chosen, count) => {
  const ranges = childrenOf(childOf(childOf(element, 'Class'), 'Ranges'), 'Range').map((it) => {
    const [low, high] = ['Min', 'Max'].map((end) => fround(numberAt(it, end)));
    return { low, high, scale: fround(1 / fround(high - low)) };
  });
  const [target] = hasTarget(element) ? ranges.splice(-1) : [];
  const maps = ranges.map(({ low, scale }) => {
    return (value: number) => fround(fround(fround(value - low) * scale) * 2 - 1);
  });
  const lines = ranges.map(({ low, high, scale }) =>
    low < high ? line(low + 0.5 / scale, 2 * scale) : line(0, 0),
  );
  return {
    target: target && { offset: target.low + 0.5 / target.scale, factor: 0.5 / target.scale },
    maps: spread(maps, chosen, count, Number),
    steps: () => [{ kind: 'gaussianise', curves: spread(lines, chosen, count, UNCHANGED) }],
  };
};

const readGauss: Reader = (element, chosen, count) => {
  const isFlat = element.attributes.FlatOrGauss === 'Flat';
  const cumulatives = atMost(chosen.length, 'Gauss curves', childrenOf(element, 'Variable')).map((variable) =>
    readCumulative(variable, isFlat),
  );
  const maps = cumulatives.map(({ at }) => at);
  return {
    maps: spread(maps, chosen, count, Number),
    steps: () => [
      { kind: 'gaussianise', curves: spread(cumulatives.map(curveOf), chosen, count, UNCHANGED) },
    ],
  };
};

/** `entry` is that of the matrix over the chosen variables. */
function rotation(chosen: number[], count: number, entry: (row: number, column: number) => number): Step {
  const places = range(count).map((variable) => chosen.indexOf(variable));
  const matrix = places.map((row, output) =>
    places.map((column, input) => (row < 0 || column < 0 ? Number(output === input) : entry(row, column))),
  );
  return { kind: 'project', matrix };
}

const readDecorrelation: Reader = (element, chosen, count) => {
  const values = numbersIn(childOf(element, 'Matrix'));
  return {
    maps: null,
    steps: () => [rotation(chosen, count, (row, column) => values[row * chosen.length + column])],
  };
};

const readPrincipalComponents: Reader = (element, chosen, count) => {
  const vectors = numbersIn(childOf(element, 'Eigenvectors'));
  const shifts = numbersIn(childOf(element, 'Statistics')).map((mean) => line(mean, 1));
  return {
    maps: null,
    steps: () => [
      { kind: 'gaussianise', curves: spread(shifts, chosen, count, UNCHANGED) },
      rotation(chosen, count, (row, column) => vectors[column * chosen.length + row]),
    ],
  };
};

const READERS = new Map([
  ['Normalize', readNormalisation],
  ['Gauss', readGauss],
  ['Uniform', readGauss],
  ['Decorrelation', readDecorrelation],
  ['PCA', readPrincipalComponents],
]);

function chosenVariables(element: XmlElement, variables: XmlElement[]): number[] {
  // Early releases always transformed every variable.
  const [selection] = childrenOf(element, 'Selection');
  if (!selection) return range(variables.length);
  const last = hasTarget(element) ? -1 : Infinity;
  const [inputs, outputs] = ['Input', 'Output'].map((end) =>
    childrenOf(childOf(selection, end))
      .slice(0, last)
      .map(({ attributes: { Type, Expression } }) =>
        variables.findIndex(({ attributes }) => Type === 'Variable' && attributes.Expression === Expression),
      ),
  );
  if (inputs.includes(-1) || `${inputs}` !== `${outputs}`)
    throw new InputError('a transformation takes in spectators, or reorders its variables');
  return inputs;
}

export function readTransformations(
  parent: XmlElement | undefined,
  variables: XmlElement[],
): Transformation[] {
  const elements = childrenOf(parent, 'Transform').filter(({ attributes }) => attributes.Name !== 'Id');
  if (elements.length > 0) atMost(MAX_TRANSFORMED, 'variables to transform', variables);
  return atMost(MAX_TRANSFORMATIONS, 'transformations', elements).map((element) => {
    const read = READERS.get(element.attributes.Name);
    if (!read)
      throw new InputError(`its transformation ${element.attributes.Name} is not one that can be read`);
    return read(element, chosenVariables(element, variables), variables.length);
  });
}
