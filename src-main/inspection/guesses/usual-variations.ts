// Variations that the names of trees and columns give away.
import { isDeepStrictEqual } from 'node:util';
import type { Variation } from '../../contract/analysis.ts';
import { quoteName } from '../../contract/expressions.ts';
import {
  NOMINAL_WEIGHT,
  pairVariations,
  usualSuffixes,
  usualTrees,
  usualWeightShifts,
} from '../../contract/variations.ts';
import { listed } from '../../contract/wording.ts';
import { columnsOf, renameColumns } from '../../expressions/names.ts';
import type { Events } from '../../selection/events.ts';
import { factorsOf } from '../../selection/generated-sum.ts';
import { treesBeside, variedCopies } from '../../selection/variation-reach.ts';
import { sampleWeights } from '../../selection/weights.ts';
import type { Draft } from './draft.ts';

/** A factor of the weight that has shifted copies, as `puWeight` has `puWeightUp`. */
function usualWeights(events: Events): Variation[] {
  const { analysis, schema } = events;
  const all = sampleWeights(events).filter((_, sample) => analysis.samples[sample].role !== 'data');
  const weights = [...new Set(all)].map((text) => ({
    text,
    factors: text === null ? [] : factorsOf(events, text).flatMap(({ column }) => column ?? []),
  }));
  const factors = new Set(weights.flatMap((weight) => weight.factors));
  const numbers = [...schema.stored].filter(([, { list }]) => !list).map(([name]) => name);
  return usualWeightShifts([...factors], numbers).flatMap(({ name, nominal, copy }): Variation[] => {
    const { absentFrom } = events.column(copy);
    const reached = analysis.samples
      .filter(({ role }) => role !== 'data')
      .map((it) => !absentFrom.includes(it.name));
    const own = weights.filter(({ text }) => all.some((other, at) => other === text && reached[at]));
    if (own.length === 0 || !own.every((weight) => weight.factors.includes(nominal))) return [];
    const [{ text }] = own;
    if (own.length === 1 && text !== null && columnsOf(text).includes(nominal))
      return [{ name, kind: 'weight', text: renameColumns(text, new Map([[nominal, copy]])) }];
    // The samples have weights of their own, and one text must serve them all.
    const [from, to] = [nominal, copy].map(quoteName);
    const ratio = `${from} == 0 ? 0 : ${NOMINAL_WEIGHT} * ${to} / ${from}`;
    return schema.columns.has(NOMINAL_WEIGHT) ? [] : [{ name, kind: 'weight', text: ratio }];
  });
}

/** Each name comes once. A suffix whose columns are features is no variation, whatever it looks like. */
export function usualVariations(events: Events): Variation[] {
  const { samples, features } = events.analysis;
  const simulated = events.sources.filter(({ sample }) => samples[sample].role !== 'data');
  if (simulated.length === 0) return [];
  const layouts = new Map(
    simulated.map((source) => {
      const layout = [source.table.info.tree, treesBeside(events, source)] as const;
      return [JSON.stringify(layout), layout];
    }),
  );
  const trees = [...layouts.values()].flatMap(([tree, all]) => (tree === null ? [] : usualTrees(tree, all)));
  const stored = [...events.schema.stored.values()].map(({ name }) => name);
  const suffixes = usualSuffixes(stored).filter((variation) => {
    const copies = variedCopies(events, [variation]);
    return !features.some((name) => copies.has(name));
  });
  const found = new Map<string, Variation>();
  for (const variation of [...usualWeights(events), ...trees, ...suffixes])
    if (!found.has(variation.name)) found.set(variation.name, variation);
  return [...found.values()];
}

/**
 * Brings the recognised variations up to date with an edit of the samples or their weights. One that was recognised
 * `before` follows the edit, or stays away if the user removed it. Those that the user wrote are left alone.
 */
export function guessVariations(draft: Draft, before: Events): void {
  const { events, analysis } = draft;
  const [earlier, usual] = [before, events].map(usualVariations);
  const kept = analysis.variations.flatMap((variation) =>
    earlier.some((other) => isDeepStrictEqual(other, variation))
      ? usual.filter(({ name }) => name === variation.name)
      : variation,
  );
  const known = new Set([...earlier, ...kept].map(({ name }) => name));
  const added = usual.filter(({ name }) => !known.has(name));
  draft.edit({ variations: [...kept, ...added] });
  if (added.length === 0) return;
  draft.say(`Systematic variations: ${listed(pairVariations(added).map(({ name }) => name))}.`, 'variations');
}
