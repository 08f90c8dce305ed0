import type { FunctionName } from '../contract/expressions.ts';
import { erf, erfc } from './error-function.ts';
import { keepingSize, nonZero, power } from './operators.ts';
import {
  asReal,
  double,
  isExact,
  literal,
  real,
  letIn,
  withoutNaN,
  type Term,
  truth,
  unified,
  where,
} from './terms.ts';

export type Reduction = 'Sum$' | 'Max$' | 'Min$' | 'MaxIf$' | 'MinIf$' | 'Length$';
/** These depend on the lists or the row, so the compiler handles them. */
type Contextual = Reduction | 'Alt$' | 'Entry$' | 'Iteration$';

interface PlainFunction {
  accepts: (count: number) => boolean;
  /** What its arguments are, if not numbers. */
  takes?: 'text' | 'anything';
  /** Its arguments see sentinels as missing. */
  masks?: true;
  apply: (...terms: Term[]) => Term;
}

/** Takes as many arguments as `apply` declares. */
const ofTerms = (apply: PlainFunction['apply']): PlainFunction => ({
  accepts: (count) => count === apply.length,
  apply,
});

const ofReals = (body: (...values: string[]) => string): PlainFunction => ({
  accepts: (count) => count === body.length,
  apply: (...terms) =>
    real(
      letIn(
        terms.map((term) => asReal(withoutNaN(term))),
        body,
      ),
    ),
});

/** DuckDB throws outside the domain of some functions, so the argument is made missing there. */
const builtIn = (name: string, domain?: (x: string) => string): PlainFunction =>
  ofTerms((x) => real(`${name}(${domain ? where(asReal(x), domain) : asReal(x)})`));

const rounding = (round: (x: string) => string): PlainFunction =>
  ofTerms((x) => (isExact(x) ? x : { ...x, sql: round(x.sql) }));

const constant = (value: number): PlainFunction => ofTerms(() => literal(value));

/** DuckDB's `least` and `greatest` would skip a missing value. */
const extreme = (keepsFirst: '<=' | '>='): PlainFunction =>
  ofTerms((a, b) =>
    unified([a, b], (...values) =>
      letIn(
        values,
        (x, y) => `CASE WHEN ${x} ${keepsFirst} ${y} THEN ${x} WHEN ${x} IS NOT NULL THEN ${y} END`,
      ),
    ),
  );

const positive = (x: string): string => `${x} > 0`;
const finite = (x: string): string => `isfinite(${x})`;
const withinOne = (x: string): string => `abs(${x}) <= 1`;
const signOf = (x: string): string => `(1 - 2 * CAST(${x} < 0 AS DOUBLE))`;
const finiteOnly = (x: string): string => `CASE WHEN isfinite(${x}) THEN ${x} END`;

function deltaPhi(first: string, second: string): string {
  const turn = double(2 * Math.PI);
  return `(${first} - ${second} - ${turn} * round((${first} - ${second}) / ${turn}))`;
}

/** From `low`, which is included, to a turn above it. */
function angleFrom(low: number): PlainFunction {
  const turn = double(2 * Math.PI);
  return ofReals((x) => `${x} - ${turn} * floor((${x} - ${double(low)}) / ${turn})`);
}

type FourVector = [px: string, py: string, pz: string, energy: string];

function massOfSum(toVector: (...values: string[]) => FourVector): PlainFunction {
  const squaredMass = (...values: string[]): string => {
    const vectors = values.flatMap((_, at) => (at % 4 === 0 ? [toVector(...values.slice(at, at + 4))] : []));
    const [px, py, pz, energy] = [0, 1, 2, 3].map(
      (axis) => `pow(${vectors.map((v) => v[axis]).join(' + ')}, 2)`,
    );
    return `${energy} - ${px} - ${py} - ${pz}`;
  };
  return {
    accepts: (count) => count > 0 && count % 4 === 0 && count <= 400,
    // Rounding can leave a massless particle a little below zero.
    apply: (...terms) =>
      real(
        letIn(
          [letIn(terms.map(asReal), squaredMass)],
          (m2) => `sqrt(CASE WHEN ${m2} < 0 THEN 0 ELSE ${m2} END)`,
        ),
      ),
  };
}

const gaussian = ofReals(
  (x, mean, sigma) => `CASE WHEN ${sigma} <> 0 THEN exp(-pow((${x} - ${mean}) / ${sigma}, 2) / 2) END`,
);

export const plainFunctions: Record<Exclude<FunctionName, Contextual>, PlainFunction> = {
  deltaPhi: ofReals(deltaPhi),
  deltaR: ofReals(
    (eta1, phi1, eta2, phi2) => `sqrt(pow(${eta1} - ${eta2}, 2) + pow(${deltaPhi(phi1, phi2)}, 2))`,
  ),
  invariantMass: massOfSum((pt, eta, phi, mass) => [
    `${pt} * cos(${finiteOnly(phi)})`,
    `${pt} * sin(${finiteOnly(phi)})`,
    `${pt} * sinh(${eta})`,
    `sqrt(pow(${pt} * cosh(${eta}), 2) + pow(${mass}, 2))`,
  ]),
  invariantMassXYZE: massOfSum((px, py, pz, energy) => [px, py, pz, energy]),
  transverseMass: ofReals(
    (pt1, phi1, pt2, phi2) =>
      `2 * sqrt(CASE WHEN ${pt1} * ${pt2} >= 0 THEN ${pt1} * ${pt2} END) * abs(sin(${finiteOnly(`(${phi1} - ${phi2}) / 2`)}))`,
  ),
  present: {
    accepts: (count) => count > 0,
    takes: 'anything',
    masks: true,
    apply: (...terms) =>
      truth(`(${terms.map((term) => `${withoutNaN(term).sql} IS NOT NULL`).join(' AND ')})`),
  },
  masked: { ...ofTerms((x) => x), takes: 'anything', masks: true },
  isnan: { ...ofTerms((x) => truth(`(${withoutNaN(x).sql} IS NULL)`)), takes: 'anything' },
  isfinite: ofTerms((x) => truth(`(isfinite(${asReal(x)}) IS TRUE)`)),
  strstr: { ...ofTerms((text, part) => truth(`contains(${text.sql}, ${part.sql})`)), takes: 'text' },
  abs: ofTerms((x) => keepingSize('abs', x)),
  sign: ofReals(signOf),
  copysign: ofReals((x, y) => `abs(${x}) * ${signOf(y)}`),
  min: extreme('<='),
  max: extreme('>='),
  sqrt: builtIn('sqrt', (x) => `${x} >= 0`),
  sq: ofTerms((x) => power(x, literal(2n))),
  pow: ofTerms(power),
  hypot: ofTerms((x, y) => real(`sqrt(pow(${asReal(x)}, 2) + pow(${asReal(y)}, 2))`)),
  exp: builtIn('exp'),
  log: builtIn('ln', positive),
  log10: builtIn('log10', positive),
  log2: builtIn('log2', positive),
  sin: builtIn('sin', finite),
  cos: builtIn('cos', finite),
  tan: builtIn('tan', finite),
  asin: builtIn('asin', withinOne),
  acos: builtIn('acos', withinOne),
  atan: builtIn('atan'),
  atan2: ofTerms((y, x) => real(`atan2(${asReal(y)}, ${asReal(x)})`)),
  sinh: builtIn('sinh'),
  cosh: builtIn('cosh'),
  tanh: builtIn('tanh'),
  asinh: builtIn('asinh'),
  acosh: builtIn('acosh', (x) => `${x} >= 1`),
  atanh: builtIn('atanh', (x) => `abs(${x}) < 1`),
  floor: rounding((x) => `floor(${x})`),
  ceil: rounding((x) => `ceil(${x})`),
  round: rounding((x) => `round(${x})`),
  rint: rounding((sql) => letIn([sql], (x) => `round_even(${x}, 0)`)),
  int: rounding((x) => `trunc(${x})`),
  // DuckDB's % is C's fmod. Its own fmod takes the sign of the divisor.
  fmod: ofTerms((x, y) => real(`(${asReal(x)} % ${nonZero(asReal(y))})`)),
  erf: ofReals(erf),
  erfc: ofReals(erfc),
  'TVector2::Phi_mpi_pi': angleFrom(-Math.PI),
  'TVector2::Phi_0_2pi': angleFrom(0),
  'TMath::Gaus': {
    accepts: (count) => count >= 1 && count <= 3,
    apply: (x, mean = literal(0), sigma = literal(1)) => gaussian.apply(x, mean, sigma),
  },
  'TMath::Pi': constant(Math.PI),
  'TMath::TwoPi': constant(2 * Math.PI),
  'TMath::PiOver2': constant(Math.PI / 2),
  'TMath::E': constant(Math.E),
  'TMath::DegToRad': constant(Math.PI / 180),
  'TMath::RadToDeg': constant(180 / Math.PI),
};
