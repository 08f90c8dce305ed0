// In version 1 an expression saw sentinels as missing, which is now what `masked` asks for.
import { columnsOf } from '../../expressions/names.ts';
import { tokenize } from '../../expressions/tokens.ts';
import type { Stored } from './migration.ts';

/** Masks an expression if it names a column that had sentinels. Those for every column left formulas alone. */
function maskerOf({ sentinels = [], formulas = [] }: Stored): (expression: string) => string {
  const computed = new Set(formulas.map(({ name }: Stored) => name));
  const hadSentinels = (name: string): boolean =>
    sentinels.some(({ columns }: Stored) => columns?.includes(name) ?? !computed.has(name));
  return (expression) =>
    sentinels.length > 0 && columnsOf(expression).some(hadSentinels) ? `masked(${expression})` : expression;
}

/** A weight alone saw the file's own values, even in `present(a, b)`, which becomes `(!isnan(a) && !isnan(b))`. */
function withoutPresent(weight: string): string {
  const tokens = tokenize(weight);
  /** For each open bracket, whether it is that of `present`. */
  const open: boolean[] = [];
  const pieces = tokens.map(({ text, start }, at) => {
    const space = weight.slice(tokens[at - 1]?.end ?? 0, start);
    const opensPresent = (index: number): boolean =>
      /^(std::)?present$/.test(tokens[index]?.text) && tokens[index + 1].text === '(';
    if (opensPresent(at)) return `${space}(!isnan`;
    if (text === '(') open.push(opensPresent(at - 1));
    if (text === ',' && open.at(-1)) return ') && !isnan(';
    return space + (text === ')' && open.pop() ? '))' : text);
  });
  return pieces.join('');
}

function maskEach(entries: Stored[], mask: (expression: string) => string): Stored[] {
  return entries.map((entry) => ({ ...entry, expression: mask(entry.expression) }));
}

export function maskRecipe(recipe: Stored): Stored {
  const mask = maskerOf(recipe);
  return { ...recipe, formulas: maskEach(recipe.formulas, mask), cuts: recipe.cuts.map(mask), ranges: [] };
}

export function maskAnalysis(analysis: Stored): Stored {
  const { sentinels = [], formulas = [], cuts = [], samples = [], split } = analysis;
  if (sentinels.length === 0) return analysis;
  const mask = maskerOf(analysis);
  const withWeight = (owner: Stored): Stored =>
    typeof owner.weight === 'string' ? { ...owner, weight: withoutPresent(owner.weight) } : owner;
  return {
    ...withWeight(analysis),
    samples: samples.map(withWeight),
    formulas: maskEach(formulas, mask),
    cuts: maskEach(cuts, mask),
    ...(split?.kind === 'expression' && { split: { ...split, test: mask(split.test) } }),
  };
}
