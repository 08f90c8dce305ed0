// Results, whether fresh or stale. No screen may import this: `resultOf` and `ResultFrame` stand between.
import { SvelteMap } from 'svelte/reactivity';
import { type Failure, toFailure } from '../../src-main/contract/errors.ts';
import type { ResultOf, Run, RunName } from '../../src-main/contract/runs/index.ts';
import { notices } from '../controls/notices.svelte.ts';
import { fetchResult } from './client.ts';
import { session } from './session.svelte.ts';

class Results {
  readonly values = new SvelteMap<string, unknown>();
  readonly failures = new SvelteMap<string, Failure>();
  // It is not reactive, as it is written while deriving.
  readonly asked = new Set<string>();
}

const results = $derived.by(() => {
  void session.epoch;
  return new Results();
});

export function loadResult(run: Run): void {
  const own = results;
  own.asked.add(run.id);
  fetchResult(run).then(
    (result) => {
      own.failures.delete(run.id);
      own.values.set(run.id, result);
    },
    (error: unknown) => {
      const failure = toFailure(error);
      own.failures.set(run.id, failure);
      // A model that cannot be loaded is in no list, so no view would say why.
      if (own === results) notices.warn(failure.message);
    },
  );
}

/** A finished run's result, which is fetched when it is first read. */
export function storedResult<K extends RunName>(run: Run<K> | undefined): ResultOf<K> | undefined {
  if (run?.state !== 'done') return undefined;
  if (!results.asked.has(run.id)) loadResult(run as Run);
  return results.values.get(run.id) as ResultOf<K> | undefined;
}

export const loadFailure = (run: { id: string } | undefined): Failure | undefined =>
  run && results.failures.get(run.id);
