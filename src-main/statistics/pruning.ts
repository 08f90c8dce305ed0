import type { Dropped, Link, Pruning, Redundancy, Thresholds } from '../contract/runs/features/pruning.ts';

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
