import { z } from 'zod';
import type { SettingDeclarations, Settings } from '../../settings.ts';
import { runKind } from '../kind.ts';
import { signalWeighting } from '../signals.ts';

/** Weaker correlations are not sent to the window. */
export const LOWEST_THRESHOLD = 0.5;

const threshold = { type: 'number', default: 0.95, min: LOWEST_THRESHOLD, max: 1 } as const;

export const pruningSettings = {
  pearson: {
    ...threshold,
    label: '|Pearson| above',
    help: 'Drops a feature whose linear correlation with a better one is above this.',
  },
  spearman: {
    ...threshold,
    label: '|Spearman| above',
    help: 'Then drops one whose rank correlation is above this, which catches monotone copies.',
  },
} as const satisfies SettingDeclarations;
export type Thresholds = Settings<typeof pruningSettings>;

/** Another feature, by its index, and the correlation with it. */
export type Link = [other: number, correlation: number];

/** How one feature repeats others. It is all that pruning needs, so a threshold can move without a new run. */
export interface Likeness {
  name: string;
  constant: boolean;
  /** Features with identical values share this number. */
  contents: number;
  /** Strongest first. */
  pearson: Link[];
  spearman: Link[];
}

export interface Redundancy {
  features: Likeness[];
  /** Indices into `features`, best ranked first. */
  order: number[];
}

export interface Dropped {
  name: string;
  reason: 'constant' | 'duplicate' | 'pearson' | 'spearman';
  /** The kept feature that stands for it. A constant has none. */
  standIn: string | null;
  /** The feature that it repeats: its stand-in, unless a later step dropped that one too. */
  copyOf: string | null;
  correlation: number | null;
}

export interface Pruning {
  /** Best ranked first. */
  kept: string[];
  dropped: Dropped[];
}

/** Drops constants, duplicates, and then Pearson and Spearman near-copies, each in favour of a better ranked feature. */
export function prune({ features, order }: Redundancy, thresholds: Thresholds): Pruning {
  const drops = new Map<number, { reason: Dropped['reason']; link?: Link }>();
  const pass = (
    reason: Dropped['reason'],
    originalOf: (index: number, kept: Set<number>) => Link | undefined,
  ): void => {
    const kept = new Set<number>();
    for (const index of order.filter((candidate) => !drops.has(candidate))) {
      const link = originalOf(index, kept);
      if (link) drops.set(index, { reason, link });
      else kept.add(index);
    }
  };

  for (const index of order) if (features[index].constant) drops.set(index, { reason: 'constant' });
  const bestWith = new Map(order.toReversed().map((index) => [features[index].contents, index]));
  pass('duplicate', (index) => {
    const best = bestWith.get(features[index].contents) ?? index;
    return best === index ? undefined : [best, 1];
  });
  for (const method of ['pearson', 'spearman'] as const) {
    pass(method, (index, kept) =>
      features[index][method].find(
        ([other, value]) => kept.has(other) && Math.abs(value) > thresholds[method],
      ),
    );
  }

  const survivor = (index: number): string => {
    const link = drops.get(index)?.link;
    return link ? survivor(link[0]) : features[index].name;
  };
  return {
    kept: order.filter((index) => !drops.has(index)).map((index) => features[index].name),
    dropped: [...drops].map(([index, { reason, link }]) => ({
      name: features[index].name,
      reason,
      standIn: link ? survivor(index) : null,
      copyOf: link ? features[link[0]].name : null,
      correlation: link?.[1] ?? null,
    })),
  };
}

export const redundancy = runKind<Redundancy>()({
  version: 1,
  title: 'Finding copies',
  options: z.object({}),
  request: (analysis) => ({ input: signalWeighting(analysis), parts: ['train'], columns: analysis.features }),
});
