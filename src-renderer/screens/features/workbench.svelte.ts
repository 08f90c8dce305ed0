import { intersection, sort } from 'd3';
import { z } from 'zod';
import { chosenFeatures } from '../../../src-main/contract/analysis.ts';
import type { Ranking } from '../../../src-main/contract/runs/features/ranking.ts';
import { givenSettings, QUICK_LEARNER } from '../../../src-main/contract/runs/features/selection.ts';
import { CORRELATION_METHODS, POPULATIONS } from '../../../src-main/contract/runs/features/structure.ts';
import type { OptionsOf } from '../../../src-main/contract/runs/index.ts';
import type { SettingValues } from '../../../src-main/contract/settings.ts';
import { onPaper } from '../../marks/paper.svelte.ts';
import { names, remembered } from '../../session/remembered.svelte.ts';
import { session } from '../../session/session.svelte.ts';
import { placesIn } from './places.ts';

const FEATURES_TABS = [
  'ranking',
  'construct',
  'pruning',
  'pairs',
  'matrix',
  'components',
  'network',
  'selectors',
  'compare',
  'importance',
] as const;
export type View = (typeof FEATURES_TABS)[number];

const correlations = z
  .object({ method: z.enum(CORRELATION_METHODS), among: z.enum(POPULATIONS) })
  .catch({ method: 'pearson', among: 'both' });

export const views = remembered('features', {
  current: z.enum(FEATURES_TABS).catch('ranking'),
  highlighted: names,
  selector: 'auto',
  /** The features that the selectors pass over. */
  without: names,
  /** The learner that scores sets of features. */
  comparingWith: QUICK_LEARNER,
  matrix: correlations,
  network: correlations,
  /** Of the network's links, for each method whose slider has been moved. */
  thresholds: z.partialRecord(z.enum(CORRELATION_METHODS), z.number()).catch({}),
});

const setOf = (names: readonly string[]): ReadonlySet<string> => new Set(names);

/** The one selection behind every view: the features that are highlighted, and those that are ticked for training. */
class Selection {
  readonly #features = $derived(setOf(session.analysis.features));

  readonly highlighted = $derived(views.highlighted.filter((name) => this.#features.has(name)));
  readonly ticked = $derived(chosenFeatures(session.analysis));
  readonly #highlightedSet = $derived(setOf(onPaper() ? [] : this.highlighted));
  readonly #tickedSet = $derived(setOf(this.ticked));

  isHighlighted = (name: string): boolean => this.#highlightedSet.has(name);
  isTicked = (name: string): boolean => this.#tickedSet.has(name);

  isExactly(names: readonly string[]): boolean {
    return names.length === this.ticked.length && names.every(this.isTicked);
  }

  /** With Ctrl or Command held, the names join the highlight, or leave it if all are in it. */
  highlight(names: readonly string[], event?: MouseEvent | KeyboardEvent): void {
    const given = setOf(names);
    const others = this.highlighted.filter((name) => !given.has(name));
    if (!event?.ctrlKey && !event?.metaKey) views.highlighted = [...given];
    else views.highlighted = names.every(this.isHighlighted) ? others : [...others, ...given];
  }

  /** For a set that the user names outright. A filter uses `Untick`. */
  tickOnly(names: readonly string[]): Promise<void> {
    const wanted = setOf(names);
    return this.#retick((name) => wanted.has(name));
  }

  setTicked(names: readonly string[], on: boolean): Promise<void> {
    const changed = setOf(names);
    return this.#retick((name, was) => (changed.has(name) ? on : was));
  }

  tickedBut(names: readonly string[]): string[] {
    const spared = setOf(names);
    return this.ticked.filter((name) => !spared.has(name));
  }

  /** The ticked features of each group, but for the best ranked of them. */
  allButBest(groups: readonly (readonly string[])[], ranking: Ranking | undefined): string[] {
    if (!ranking) return [];
    const places = placesIn(ranking);
    return groups.flatMap((group) => sort(group.filter(this.isTicked), (name) => places.get(name)).slice(1));
  }

  #retick(ticks: (name: string, was: boolean) => boolean): Promise<void> {
    return session.edit((analysis) => {
      const before = setOf(chosenFeatures(analysis));
      const chosen = analysis.features.filter((name) => ticks(name, before.has(name)));
      return { chosen: chosen.length === analysis.features.length ? null : chosen };
    });
  }
}

export const selection = new Selection();

/** The options of a selector's run. */
export function selectorOptions(selector: string): OptionsOf<'select'> {
  const without = [...intersection(session.analysis.features, views.without)];
  return without.length > 0 ? { selector, without } : { selector };
}

/** Has the selectors choose among the features that are ticked now, or among all if none is. */
export function selectAmongTicked(): void {
  const { features } = session.analysis;
  views.without = selection.ticked.length > 0 ? features.filter((name) => !selection.isTicked(name)) : [];
}

export function changeSettings(
  selector: string,
  update: (values: SettingValues) => SettingValues,
): Promise<void> {
  return session.edit((analysis) => ({
    selectorSettings: { ...analysis.selectorSettings, [selector]: update(givenSettings(analysis, selector)) },
  }));
}

export function setSetting(selector: string, name: string, value: number | string): Promise<void> {
  return changeSettings(selector, (values) => ({ ...values, [name]: value }));
}
