import { getContext, setContext } from 'svelte';

const KEY = Symbol('stale');

/** Tells whether a component lies within a stale result, on which it must not act. Call it while the component starts. */
export const withinStale = (): (() => boolean) => getContext(KEY) ?? (() => false);

/** Says when the component's contents are stale. They also are whenever its surroundings are. */
export function markStale(isStale: () => boolean): void {
  const outer = withinStale();
  setContext(KEY, () => outer() || isStale());
}
