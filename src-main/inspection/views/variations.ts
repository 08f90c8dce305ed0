import type { VariationEffect, VariationOverview } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import type { Events } from '../../selection/events.ts';
import { groupOf } from '../../selection/labels.ts';
import { type Selection, selectionOf, yieldOf } from '../../selection/selection.ts';
import { checkWeights } from '../../selection/usable.ts';
import { variedSamples } from '../../selection/variation-reach.ts';
import { findVariation, underVariation } from '../../selection/varied.ts';

/** Which samples each variation reaches, or why it cannot be used. It reads no event. */
export function variationsOverview(events: Events): VariationOverview[] {
  return events.analysis.variations.map((variation) => {
    try {
      const samples = variedSamples(events, variation).flatMap((sample) => sample?.name ?? []);
      return { ...variation, samples, problem: null };
    } catch (error) {
      if (error instanceof InputError) return { ...variation, samples: [], problem: error.message };
      throw error;
    }
  });
}

async function classYields(selection: Selection): Promise<VariationEffect['nominal']> {
  const selected = (await selection.tallies()).filter(({ reach }) => reach === selection.steps);
  const [signal, background] = ['signal', 'background'].map(
    (group) => yieldOf(selected, (tally) => groupOf(tally) === group).weight,
  );
  return { signal, background };
}

export async function variationEffect(events: Events, name: string): Promise<VariationEffect> {
  const varied = await underVariation(events, findVariation(events, name));
  await checkWeights(varied.events, varied.selection, 'labelled');
  return {
    nominal: await classYields(await selectionOf(events)),
    varied: await classYields(varied.selection),
  };
}
