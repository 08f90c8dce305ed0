// DuckDB has no error function. These are 7.6.2 and 7.9.2 of the NIST Digital Library of Mathematical Functions.
import { range } from 'd3-array';
import { double } from './terms.ts';

/** The series serves below this size, and the continued fraction above it. Each is cut where it reaches double precision. */
const CROSSOVER = 2;
const SERIES_TERMS = 30;
const FRACTION_TERMS = 50;

const density = (x: string): string => `${double(2 / Math.sqrt(Math.PI))} * exp(-${x} * ${x})`;

function nearZero(x: string): string {
  const sum = range(SERIES_TERMS, 0, -1).reduce((rest, n) => `(1 + ${x} * ${x} / ${n + 0.5} * ${rest})`, '1');
  return `${density(x)} * ${x} * ${sum}`;
}

/** erfc(|x|). */
function tail(x: string): string {
  const size = `abs(${x})`;
  const fraction = range(FRACTION_TERMS, 0, -1).reduce((rest, n) => `(${size} + ${n / 2} / ${rest})`, size);
  return `${density(x)} / 2 / ${fraction}`;
}

export const erf = (x: string): string =>
  `CASE WHEN abs(${x}) < ${CROSSOVER} THEN ${nearZero(x)} ELSE sign(${x}) * (1 - ${tail(x)}) END`;

export const erfc = (x: string): string =>
  `CASE WHEN abs(${x}) < ${CROSSOVER} THEN 1 - ${nearZero(x)} ELSE 1 - sign(${x}) + sign(${x}) * ${tail(x)} END`;
