// Edits of what the events are grouped by, and of their variations.
import { isDeepStrictEqual } from 'node:util';
import type { Variation } from '../../contract/analysis.ts';
import { setFeatures } from '../../contract/data/edits.ts';
import { evaluatedNames, withRenames } from '../../contract/evaluation.ts';
import { processesOf } from '../../selection/processes.ts';
import { variedSamples } from '../../selection/variation-reach.ts';
import type { Draft } from '../guesses/draft.ts';
import { guessFeatures } from '../guesses/features.ts';

export async function setGroupBy(draft: Draft, column: string | null): Promise<void> {
  const { analysis } = draft;
  const { simulated } = evaluatedNames(analysis);
  const ofValues = Object.keys(analysis.evaluation.sampleYields).filter((name) => !simulated.includes(name));
  if (column === analysis.groupBy) return;
  draft.edit({
    ...setFeatures(analysis, column === null ? [] : [column], false),
    groupBy: column,
    evaluation: withRenames(analysis.evaluation, new Map(ofValues.map((name) => [name, null]))),
  });
  await processesOf(draft.events);
  await guessFeatures(draft, analysis.groupBy === null ? [] : [analysis.groupBy]);
}

/** A new variation must reach a sample, and its columns stop being features. */
export async function setVariations(draft: Draft, variations: Variation[]): Promise<void> {
  const earlier = draft.analysis.variations;
  draft.edit({ variations });
  for (const variation of variations)
    if (!earlier.some((other) => isDeepStrictEqual(other, variation))) variedSamples(draft.events, variation);
  await guessFeatures(draft, []);
}
