import type { Ranking } from '../../../src-main/contract/runs/features/ranking.ts';

/** Each feature's rank, from 1. */
export const placesIn = (ranking: Ranking | undefined): ReadonlyMap<string, number> =>
  new Map(ranking?.features.map(({ name }, at) => [name, at + 1]));
