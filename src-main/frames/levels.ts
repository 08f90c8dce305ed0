// The few values that a column of categories, or a parameter, takes.
import { InputError } from '../contract/errors.ts';
import { MAX_CATEGORIES } from '../contract/model/classifier.ts';
import { MAX_HYPOTHESES } from '../contract/routing.ts';
import { counted } from '../contract/wording.ts';
import type { Rows } from '../numerics/rows.ts';

/** They rise. It stops looking once it has found more than `most`. */
function levelsOf(column: Float32Array, rows: Rows, most: number): number[] {
  const found = new Set<number>();
  for (let at = 0; at < rows.length && found.size <= most; at++)
    if (!Number.isNaN(column[rows[at]])) found.add(column[rows[at]]);
  return [...found].sort((a, b) => a - b);
}

export function categoryValues(name: string, column: Float32Array, rows: Rows): number[] {
  const values = levelsOf(column, rows, MAX_CATEGORIES);
  if (values.length <= MAX_CATEGORIES) return values;
  throw new InputError(
    `${name} has over ${MAX_CATEGORIES} values, and each would get a model of its own. ` +
      'Give a condition such as abs(eta) > 1.3, or ranges such as (pt > 50) + (pt > 200).',
  );
}

/** `signal` holds the rows of the signal. */
export function parameterValues(name: string, column: Float32Array, signal: Rows): number[] {
  const lacking = signal.filter((row) => Number.isNaN(column[row])).length;
  if (lacking > 0)
    throw new InputError(
      `The parameter ${name} is missing in ${counted(lacking, 'signal event')}. Give every signal sample a value of it.`,
    );
  const values = levelsOf(column, signal, MAX_HYPOTHESES);
  if (values.length <= MAX_HYPOTHESES) return values;
  throw new InputError(
    `The parameter ${name} has over ${MAX_HYPOTHESES} values in the signal. Use the value that each sample was generated with, or round it.`,
  );
}
