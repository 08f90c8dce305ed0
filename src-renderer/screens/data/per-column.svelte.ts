import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { CallInput, CallOutput } from '../../session/client.ts';
import { eventsKey, Query } from '../../session/query.svelte.ts';
import { featureColumns, onlyIn, singleNumbers } from './columns.ts';
import { view } from './view.svelte.ts';

type PerColumnCall = 'histograms' | 'separations' | 'columnStatistics';
type Answer<Name extends PerColumnCall> = CallOutput<Name> extends (infer One)[] ? One : never;

/** Keeps each request short, and each drawing of its answers, so that what the user does next is not kept waiting. */
const COLUMNS_AT_ONCE = { histograms: 16, separations: 100, columnStatistics: 100 };

/** Asks only for the wanted columns that it lacks, and keeps an outdated answer until the new one arrives. */
export class PerColumn<Name extends PerColumnCall> {
  readonly #answers = new SvelteMap<string, { key: string; value: Answer<Name> }>();
  readonly #query: Query<Name>;

  constructor(name: Name, wanted: () => string[]) {
    const lacking = $derived(
      wanted()
        .filter((column) => !this.isFresh(column))
        .slice(0, COLUMNS_AT_ONCE[name]),
    );
    this.#query = new Query(name, () =>
      lacking.length > 0 ? ({ columns: lacking } as CallInput<Name>) : null,
    );
    $effect(() => {
      const values = this.#query.value as Answer<Name>[] | undefined;
      if (!values) return;
      untrack(() =>
        lacking.forEach((column, at) => this.#answers.set(column, { key: eventsKey(), value: values[at] })),
      );
    });
  }

  get(column: string): Answer<Name> | undefined {
    return this.#answers.get(column)?.value;
  }

  isFresh(column: string): boolean {
    return this.#answers.get(column)?.key === eventsKey();
  }

  get error(): string | null {
    return this.#query.error;
  }
}

/** Columns whose separation is unknown come last, in their given order. */
export function bySeparation(columns: string[], separations: PerColumn<'separations'>): string[] {
  return columns.toSorted((a, b) => (separations.get(b) ?? -1) - (separations.get(a) ?? -1));
}

const MOST_CANDIDATES = 300;

/**
 * The columns picked for a plot. While fewer than two of them exist, it picks the features that separate best.
 * They then stay, so that a cut changes the plot and not its axes.
 */
export function pickedColumns(
  plot: 'plane' | 'pairs',
  count: number,
): { readonly columns: string[]; readonly tooFew: boolean } {
  const existing = $derived(onlyIn(view[plot], singleNumbers()));
  const candidates = $derived(
    existing.length >= 2 ? [] : onlyIn(featureColumns(), singleNumbers()).slice(0, MOST_CANDIDATES),
  );
  const separations = new PerColumn('separations', () => candidates);
  $effect(() => {
    const ranked = separations.error !== null || candidates.every((name) => separations.isFresh(name));
    if (ranked && candidates.length >= 2) view[plot] = bySeparation(candidates, separations).slice(0, count);
  });
  return {
    get columns() {
      return existing;
    },
    get tooFew() {
      return existing.length < 2 && candidates.length < 2;
    },
  };
}
