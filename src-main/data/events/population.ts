import { quoteName } from '../../contract/expressions.ts';
import type { Analysis } from '../../contract/analysis.ts';
import { definitionsFor } from '../recipe.ts';
import { digest } from './cache.ts';
import type { Events } from './events.ts';
import { eventKeys, type Origins, originsOf } from './identity.ts';
import { groupsOf } from './labels.ts';
import { heldOut } from './split.ts';
import { type Weights, weightsOf } from './weights.ts';

/** All that is known of each row before any cut. */
export interface Population extends Origins, Weights {
  groups: Uint8Array;
  keys: Uint32Array;
  test: Uint8Array;
}

/** The expressions that give rows their class, weight, identity and side of the split. */
function populationExpressions({ samples, label, weight, eventId, split }: Analysis): string[] {
  return [
    ...[...(label ? [label.column] : []), ...eventId].map(quoteName),
    ...[weight, ...samples.map((sample) => sample.weight)].filter((text) => text !== null),
    ...(split.kind === 'expression' ? [split.test] : []),
  ];
}

export function populationKey({ analysis, sourcesKey }: Events): string {
  const { samples, label, weight, eventId, split, seed } = analysis;
  return digest([
    sourcesKey,
    samples.map((sample) => [sample.role, sample.use, sample.scale, sample.weight]),
    [label, weight, eventId, split, seed],
    definitionsFor(analysis, populationExpressions(analysis)),
  ]);
}

export function populationOf(events: Events): Promise<Population> {
  return events.store.populations.get(populationKey(events), async () => {
    await events.queries((sql) =>
      populationExpressions(events.analysis).map((text) => sql.expression(text).sql),
    );
    const origins = await originsOf(events);
    const groups = await groupsOf(events, origins);
    const keys = await eventKeys(events, origins);
    const test = await heldOut(events, origins, { keys, groups });
    return { ...origins, ...(await weightsOf(events, origins)), groups, keys, test };
  });
}
