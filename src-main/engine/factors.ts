// Scores the open events with the analysis's reweighter, each with the member that never saw it.
import { setImmediate } from 'node:timers/promises';
import { eventNumberOf } from '../contract/analysis.ts';
import { readModel } from '../formats/model-file.ts';
import { memoryColumn, memoryFrame } from '../frames/frame.ts';
import { foldedModelPath } from '../jobs/runs/model-folder.ts';
import { margins, withFoldIds } from '../models/score.ts';
import { memoOfEachStore } from '../selection/events.ts';
import { eventNumberArray } from '../selection/identity.ts';
import type { FactorSource } from '../selection/reweighted.ts';
import { factorOf } from '../statistics/scores.ts';
import { digest } from '../store/cache.ts';
import type { Runs } from './runs.ts';
import { checkReweighting } from '../selection/check.ts';

/** So many rows are scored between two turns of the event loop. */
const ROWS_AT_ONCE = 50_000;

const known = memoOfEachStore<Float64Array>(2);

export async function factorsOf(
  runs: Runs,
  ...[nominal, events, keys, spans]: Parameters<FactorSource>
): Promise<Float64Array> {
  checkReweighting(events.edited(nominal));
  const run = runs.startOn(nominal, 'reweight', nominal.reweighting);
  const { byEventId } = await run.result;
  const { variables, cap } = run.options;
  const key = digest([
    run.id,
    variables.map((name) => events.featureKey(name)),
    spans.map(({ start }) => start),
  ]);
  return known(events).get(key, async () => {
    const { classifier } = await readModel(foldedModelPath(run.folder));
    const columns = await events.mapFeatures(variables, (values) => values.slice());
    const id = byEventId ? eventNumberOf(nominal) : null;
    const ids = id === null ? null : await events.array(eventNumberArray(events, id));
    const factors = new Float64Array(keys.length);
    for (const { start, end } of spans) {
      for (let from = start; from < end; from += ROWS_AT_ONCE) {
        const to = Math.min(from + ROWS_AT_ONCE, end);
        const own = columns.map((values, at) => memoryColumn(variables[at], values.subarray(from, to)));
        const frame = {
          ...memoryFrame(own, { keys: keys.subarray(from, to) }),
          eventIds: () => ids && ids.subarray(from, to),
        };
        factors.set(
          margins(classifier, withFoldIds(frame, byEventId)).map((margin) => factorOf(margin, cap)),
          from,
        );
        await setImmediate();
      }
    }
    return factors;
  });
}
