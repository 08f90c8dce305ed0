// Computes a candidate from its own text, on columns in memory, so that what is judged is what is written. A query for each
// of thousands of candidates would cost more than the whole search. It knows only what candidates use, and is tested against SQL.
import type { FunctionName } from '../../contract/expressions.ts';
import { parseExpression } from '../../expressions/parse.ts';
import { type Expression, numberIn } from '../../expressions/syntax.ts';
import type { Frame } from '../../frames/frame.ts';
import { batches } from '../../numerics/slices.ts';

/** NaN is missing. */
type Values = Float64Array;

const MAX_KEPT_BYTES = 128e6;
const TURN = 2 * Math.PI;

function arithmetic(operator: string, a: Values, b: Values): Values {
  const out = new Float64Array(a.length);
  if (operator === '+') for (let at = 0; at < out.length; at++) out[at] = a[at] + b[at];
  else if (operator === '-') for (let at = 0; at < out.length; at++) out[at] = a[at] - b[at];
  else if (operator === '*') for (let at = 0; at < out.length; at++) out[at] = a[at] * b[at];
  else if (operator === '/')
    for (let at = 0; at < out.length; at++) out[at] = b[at] === 0 ? NaN : a[at] / b[at];
  else throw new Error(`No candidate uses ${operator}.`);
  return out;
}

function mapped(apply: (x: number, y: number) => number, [a, b = a]: Values[]): Values {
  const out = new Float64Array(a.length);
  for (let at = 0; at < out.length; at++) out[at] = apply(a[at], b[at]);
  return out;
}

/** The mass of the sum of four-vectors, which are set end to end. */
function massOf(components: Values[]): Values {
  const [px, py, pz, energy] = [0, 1, 2, 3].map((axis) =>
    components.filter((_, at) => at % 4 === axis).reduce((total, own) => arithmetic('+', total, own)),
  );
  const out = new Float64Array(px.length);
  for (let at = 0; at < out.length; at++)
    out[at] = Math.sqrt(
      Math.max(energy[at] * energy[at] - px[at] * px[at] - py[at] * py[at] - pz[at] * pz[at], 0),
    );
  return out;
}

const ELEMENTWISE: Partial<Record<FunctionName, (x: number, y: number) => number>> = {
  abs: Math.abs,
  sqrt: Math.sqrt,
  sq: (x) => x * x,
  sin: Math.sin,
  cos: Math.cos,
  sinh: Math.sinh,
  cosh: Math.cosh,
  asinh: Math.asinh,
  atan2: Math.atan2,
  min: Math.min,
  max: Math.max,
  hypot: (x, y) => Math.sqrt(x * x + y * y),
  sign: (x) => (x < 0 ? -1 : x >= 0 ? 1 : NaN),
  deltaPhi: (x, y) => x - y - TURN * Math.sign(x - y) * Math.round(Math.abs(x - y) / TURN),
  Alt$: (x, fallback) => (Number.isNaN(x) ? fallback : x),
};

/** These are spelt out in simpler terms, which many candidates share. */
const EXPANSIONS: Partial<Record<FunctionName, (...operands: string[]) => string>> = {
  deltaR: (eta1, phi1, eta2, phi2) => `hypot(${eta1} - ${eta2}, deltaPhi(${phi1}, ${phi2}))`,
  transverseMass: (pt1, phi1, pt2, phi2) => `2 * sqrt(${pt1} * ${pt2}) * abs(sin((${phi1} - ${phi2}) / 2))`,
  invariantMass: (...operands) => {
    const vectors = batches(operands, 4).map(
      ([pt, eta, phi, mass]) =>
        `${pt} * cos(${phi}), ${pt} * sin(${phi}), ${pt} * sinh(${eta}), hypot(${pt} * cosh(${eta}), ${mass})`,
    );
    return `invariantMassXYZE(${vectors.join(', ')})`;
  },
};

/**
 * Gives a function from an expression to its values as a feature. The frame's sentinels are already missing, as `masked` would
 * make them, and it holds what is read from a list under that text, such as `Jet_pt[0]`.
 */
export function evaluatorOf(frame: Frame): (expression: string) => Float32Array {
  const columns = new Map(frame.columns.map((column) => [column.name, column]));
  const kept = new Map<string, Values>();
  const capacity = MAX_KEPT_BYTES / (Float64Array.BYTES_PER_ELEMENT * frame.rowCount);

  function compute(text: string, part: Expression, key: string): Values {
    const column = columns.get(part.kind === 'column' ? part.name : key);
    const isRead =
      part.kind === 'column' || part.kind === 'element' || (part.kind === 'call' && part.name.endsWith('$'));
    if (column && isRead) return new Float64Array(column.values());
    const number = numberIn(part);
    if (number !== null) return new Float64Array(frame.rowCount).fill(number);
    const operands = (): Values[] => part.operands.map((operand) => recall(text, operand));
    if (part.kind === 'binary') return arithmetic(part.operator, ...(operands() as [Values, Values]));
    if (part.kind === 'call') {
      const [apply, expand] = [ELEMENTWISE[part.name], EXPANSIONS[part.name]];
      if (apply) return mapped(apply, operands());
      if (expand)
        return whole(expand(...part.operands.map(({ start, end }) => `(${text.slice(start, end)})`)));
      if (part.name === 'invariantMassXYZE') return massOf(operands());
      if (part.name === 'masked') return operands()[0];
    }
    throw new Error(`No candidate uses ${key}.`);
  }

  /** The values that were used longest ago are the first to go. */
  function recall(text: string, part: Expression): Values {
    const key = text.slice(part.start, part.end);
    const values = kept.get(key) ?? compute(text, part, key);
    kept.delete(key);
    kept.set(key, values);
    if (kept.size > capacity) kept.delete(kept.keys().next().value as string);
    return values;
  }

  const whole = (text: string): Values => recall(text, parseExpression(text));

  return (expression) => {
    const values = new Float32Array(whole(expression));
    for (let at = 0; at < values.length; at++) if (Math.abs(values[at]) === Infinity) values[at] = NaN;
    return values;
  };
}
