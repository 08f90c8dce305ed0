import { union } from 'd3';
import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import type { Failure } from '../../../src-main/contract/errors.ts';
import type { CallInput, CallOutput } from '../../session/client.ts';
import { eventsKey, Query } from '../../session/query.svelte.ts';
import { UnseenFailure } from '../../session/unseen.ts';
import { featureColumns, onlyIn, singleNumbers } from './columns.ts';
import { view } from './view.svelte.ts';

type PerColumnCall = 'histograms' | 'separations' | 'columnStatistics';
type Answer<Name extends PerColumnCall> = CallOutput<Name> extends (infer One)[] ? One : never;

/** Keeps each request short, and each drawing of its answers, so that what the user does next is not kept waiting. */
const COLUMNS_AT_ONCE = { histograms: 16, separations: 100, columnStatistics: 100 };

/** Asks only for the wanted columns that it lacks. A column that cannot be read costs no other its answer. */
export class PerColumn<Name extends PerColumnCall> {
  readonly #outcomes = new SvelteMap<string, { key: string; answer?: Answer<Name>; failure?: Failure }>();
  readonly #unseen = new UnseenFailure();
  /** Those of a request that failed. They are asked for in halves, until the one at fault is alone. */
  #suspects = $state.raw<string[]>([]);

  constructor(name: Name, wanted: () => string[]) {
    const asked = $derived.by(() => {
      const lacking = [...union(wanted())].filter((column) => !this.isFresh(column));
      const suspects = lacking.filter((column) => this.#suspects.includes(column));
      return suspects.length > 0
        ? suspects.slice(0, Math.ceil(suspects.length / 2))
        : lacking.slice(0, COLUMNS_AT_ONCE[name]);
    });
    const query = new Query(name, () => (asked.length > 0 ? ({ columns: asked } as CallInput<Name>) : null));
    $effect(() => {
      const { value, failure } = query;
      if (value || failure) untrack(() => this.#take(asked, value as Answer<Name>[] | undefined, failure));
    });
  }

  /** The answer for today's events. */
  get(column: string): Answer<Name> | undefined {
    return this.isFresh(column) ? this.latest(column) : undefined;
  }

  /** The last answer, which stays while the next is on its way. */
  latest(column: string): Answer<Name> | undefined {
    return this.#outcomes.get(column)?.answer;
  }

  /** It has been answered, or has failed, on today's events. */
  isFresh(column: string): boolean {
    return this.#outcomes.get(column)?.key === eventsKey();
  }

  /** It stays when its column scrolls out of view, as showing it may be what pushed the column out. */
  get error(): string | null {
    this.#unseen.watch();
    const failed = [...this.#outcomes].filter(([column, { failure }]) => failure && this.isFresh(column));
    if (failed.length === 0) return null;
    const [[column, { failure }]] = failed;
    return `${column}${failed.length > 1 ? ` and ${failed.length - 1} more` : ''}: ${failure?.message}`;
  }

  retry(): void {
    for (const [column, { failure }] of this.#outcomes) if (failure) this.#outcomes.delete(column);
  }

  #take(columns: string[], answers: Answer<Name>[] | undefined, failure: Failure | null): void {
    if (failure && failure.cause !== 'cancelled' && columns.length > 1) {
      this.#suspects = columns;
      return;
    }
    const key = eventsKey();
    columns.forEach((column, at) =>
      this.#outcomes.set(column, failure ? { key, failure } : { key, answer: answers?.[at] }),
    );
    if (failure) void this.#unseen.report(failure);
  }
}

/** Columns whose separation is unknown come last, in their given order. */
export function bySeparation(columns: string[], separations: PerColumn<'separations'>): string[] {
  return columns.toSorted((a, b) => (separations.latest(b) ?? -1) - (separations.latest(a) ?? -1));
}

const MAX_CANDIDATES = 300;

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
    existing.length >= 2 ? [] : onlyIn(featureColumns(), singleNumbers()).slice(0, MAX_CANDIDATES),
  );
  const separations = new PerColumn('separations', () => candidates);
  $effect(() => {
    const ranked = candidates.every((name) => separations.isFresh(name));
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
