// The functions of numbers. Each takes the steps of its twin in expressions/functions.ts, so that both round alike.
import type { FunctionName } from '../../../contract/expressions.ts';
import { batches } from '../../../numerics/slices.ts';
import { size } from './integers.ts';
import { applyBinary, applyChoice, isExact, type NumberTerm, power, quotient, real, truth } from './terms.ts';
import {
  abs,
  add,
  atMost,
  divide,
  floor,
  type Given,
  less,
  type MathName,
  missingIf,
  multiply,
  negated,
  op,
  signOf,
  sqrt,
  square,
  subtract,
  type Value,
  where,
} from './values.ts';

type NumberFunction = (...terms: NumberTerm[]) => NumberTerm;
/** These read lists, text or sentinels, so the walk handles them. */
type Contextual = `${string}$` | 'masked' | 'present' | 'isnan' | 'strstr';

const TURN = 2 * Math.PI;

const ofReals =
  (body: (...values: Value[]) => Given): NumberFunction =>
  (...terms) =>
    real(body(...terms.map((term) => term.real)));

/** C gives NaN outside a function's domain, but an infinity at a pole. */
const builtIn = (name: MathName, atPole?: (x: Value) => Value): NumberFunction =>
  ofReals((...values) => (atPole ? missingIf(atPole(values[0]), op(name, ...values)) : op(name, ...values)));

const logarithm = (name: MathName): NumberFunction => builtIn(name, (x) => atMost(x, 0));

// A column that held whole numbers in training may hold fractions in another file, so only limbs are left as they are.
const rounding =
  (round: (x: Value) => Value): NumberFunction =>
  (x) =>
    x.limbs ? x : { real: round(x.real), bits: x.bits };

const extreme =
  (keepsFirst: '<=' | '>='): NumberFunction =>
  (a, b) =>
    applyChoice(applyBinary(keepsFirst, a, b), a, b) as NumberTerm;

/** Halves go away from zero. */
function round(x: Value): Value {
  const inner = op('trunc', x);
  return where(atMost(0.5, abs(subtract(x, inner))), add(inner, signOf(x)), inner);
}

function deltaPhi(first: Value, second: Value): Value {
  const gap = subtract(first, second);
  return subtract(gap, multiply(TURN, round(divide(gap, TURN))));
}

const angleFrom = (low: number): NumberFunction =>
  ofReals((x) => subtract(x, multiply(TURN, floor(divide(subtract(x, low), TURN)))));

const hypot = (x: Value, y: Value): Value => sqrt(add(square(x), square(y)));

function massOfSum(toVector: (...values: Value[]) => Value[]): NumberFunction {
  return ofReals((...values) => {
    const vectors = batches(values, 4).map((particle) => toVector(...particle));
    const [px, py, pz, energy] = [0, 1, 2, 3].map((axis) => square(add(...vectors.map((it) => it[axis]))));
    const squared = subtract(energy, px, py, pz);
    return sqrt(where(less(squared, 0), 0, squared));
  });
}

export const numberFunctions: Record<Exclude<FunctionName, Contextual>, NumberFunction> = {
  deltaPhi: ofReals(deltaPhi),
  deltaR: ofReals((eta1, phi1, eta2, phi2) => hypot(subtract(eta1, eta2), deltaPhi(phi1, phi2))),
  invariantMass: massOfSum((pt, eta, phi, mass) => [
    multiply(pt, op('cos', phi)),
    multiply(pt, op('sin', phi)),
    multiply(pt, op('sinh', eta)),
    hypot(multiply(pt, op('cosh', eta)), mass),
  ]),
  invariantMassXYZE: massOfSum((...vector) => vector),
  transverseMass: ofReals((pt1, phi1, pt2, phi2) =>
    multiply(2, sqrt(multiply(pt1, pt2)), abs(op('sin', divide(subtract(phi1, phi2), 2)))),
  ),
  isfinite: (x) => truth(less(abs(x.real), Infinity)),
  abs: (x) => (isExact(x) ? size(x) : real(abs(x.real))),
  sign: ofReals(signOf),
  copysign: ofReals((x, y) => multiply(abs(x), signOf(y))),
  min: extreme('<='),
  max: extreme('>='),
  sqrt: builtIn('sqrt'),
  sq: ofReals(square),
  pow: power,
  hypot: ofReals(hypot),
  exp: builtIn('exp'),
  log: logarithm('log'),
  log10: logarithm('log10'),
  log2: logarithm('log2'),
  sin: builtIn('sin'),
  cos: builtIn('cos'),
  tan: builtIn('tan'),
  asin: builtIn('asin'),
  acos: builtIn('acos'),
  atan: builtIn('atan'),
  atan2: builtIn('atan2'),
  sinh: builtIn('sinh'),
  cosh: builtIn('cosh'),
  tanh: builtIn('tanh'),
  asinh: builtIn('asinh'),
  acosh: builtIn('acosh'),
  atanh: builtIn('atanh', (x) => atMost(1, abs(x))),
  floor: rounding(floor),
  ceil: rounding((x) => negated(floor(negated(x)))),
  round: rounding(round),
  rint: rounding((x) => op('rint', x)),
  int: rounding((x) => op('trunc', x)),
  fmod: builtIn('fmod'),
  erf: builtIn('erf'),
  erfc: builtIn('erfc'),
  'TVector2::Phi_mpi_pi': angleFrom(-Math.PI),
  'TVector2::Phi_0_2pi': angleFrom(0),
  'TMath::Gaus': ofReals((x, mean: Given = 0, sigma: Given = 1) =>
    op('exp', divide(negated(square(quotient(subtract(x, mean), sigma))), 2)),
  ),
  'TMath::Pi': () => real(Math.PI),
  'TMath::TwoPi': () => real(TURN),
  'TMath::PiOver2': () => real(Math.PI / 2),
  'TMath::E': () => real(Math.E),
  'TMath::DegToRad': () => real(Math.PI / 180),
  'TMath::RadToDeg': () => real(180 / Math.PI),
};
