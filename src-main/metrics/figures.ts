// Figures of merit, which are formulas of what passes a cut.
import { InputError } from '../contract/errors.ts';
import { arithmeticOf } from '../expressions/arithmetic.ts';
import type { Merit } from '../statistics/best-cut.ts';

const NAMES = ['s', 'b', 'eff_s', 'eff_b', 'sigma_b'];
const PUNZI_SIGMAS = 3;

/** Punzi's is from PHYSTAT 2003, and AMS from the Higgs challenge (Adam-Bourdarios and others, 2015). */
function formulaOf(figure: string): string {
  if (figure.toLowerCase() === 'ams') return 'sqrt(2 * ((s + b + 10) * log(1 + s / (b + 10)) - s))';
  const punzi = /^punzi(?:=(.*))?$/i.exec(figure);
  if (!punzi) return figure;
  const sigmas = Number(punzi[1] ?? PUNZI_SIGMAS);
  if (!(sigmas > 0 && sigmas < Infinity))
    throw new InputError('In punzi=A, A is a positive number of standard deviations.');
  return `eff_s / (${sigmas} / 2 + sqrt(b))`;
}

/** It is null where the formula has no finite value. */
export function meritOf(figure: string): Merit {
  const compute = arithmeticOf(formulaOf(figure), NAMES);
  return ({ signal, background, signalEfficiency, backgroundEfficiency }) => {
    const value = compute([
      signal.value,
      background.value,
      signalEfficiency.value,
      backgroundEfficiency.value,
      background.error,
    ]);
    return Number.isFinite(value) ? value : null;
  };
}
