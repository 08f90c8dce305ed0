import { cumsum, range, sum } from 'd3-array';
import { totalOf } from '../statistics/cuts.ts';
import type { SampleName } from '../contract/groups.ts';
import type { Sums } from '../contract/histogram.ts';
import type { CutTable, SampleSums } from '../contract/performance.ts';
import { marginOf, ROUND_SCORES } from '../statistics/scores.ts';
import { sumSamples } from '../statistics/yields.ts';
import { type Strata, type StratumSums, stratumSums, stretchSums } from '../kernels/strata.ts';
import { countPassing, type Ranked } from './scored.ts';

const EVEN_CUTS = 250;
const TAIL_CUTS = 120;

/** Names the samples, and says how far each one's events fall short of the whole sample. */
export interface SampleScales {
  names: SampleName[];
  /** They are indexed by `stratumOf`. */
  scales: number[];
}

export type NetAndAbsolute = Pick<StratumSums, 'weight' | 'absolute'>;

/** The factor that takes some events' weight up to that of the whole that they are part of. */
export function scaleUp(part: NetAndAbsolute, whole: NetAndAbsolute): number {
  if (part.absolute === 0) return 1;
  const scale = whole.weight / part.weight;
  // Where negative weights cancel a small part, its net weight says nothing about its share.
  return scale >= 1 && scale < Infinity ? scale : whole.absolute / part.absolute;
}

/** Each stratum's weight in all these sets of events. */
export function stratumTotals(sets: Strata[], sampleCount: number): NetAndAbsolute[] {
  const sums = sets.map((events) => stratumSums(events, sampleCount));
  return sums[0].map((_, stratum) => ({
    weight: sum(sums, (own) => own[stratum].weight),
    absolute: sum(sums, (own) => own[stratum].absolute),
  }));
}

/** Scales each class of each sample in `part`, or in what was `drawn` from it, up to its weight in `part` and `rest`. */
export function sampleScales(names: SampleName[], part: Strata, rest?: Strata, drawn?: Strata): SampleScales {
  const totals = stratumTotals(rest ? [part, rest] : [part], names.length);
  const own = stratumSums(drawn ?? part, names.length);
  return { names, scales: own.map((sums, stratum) => scaleUp(sums, totals[stratum])) };
}

/** Round scores, events' margins evenly spaced in rank, and more of those in the signal-like tail. */
function cutMargins({ margins }: Ranked): number[] {
  const last = margins.length - 1;
  const ranks = [
    ...range(EVEN_CUTS + 1).map((step) => (step * last) / EVEN_CUTS),
    ...range(TAIL_CUTS).map((step) => last ** (step / TAIL_CUTS)),
  ];
  const cuts = [margins[0] + 1, ...ranks.map((rank) => margins[Math.min(Math.round(rank), last)])];
  return [...new Set([...cuts, ...ROUND_SCORES.map(marginOf)])].sort((a, b) => b - a);
}

const running = (terms: number[]): number[] => Array.from(cumsum(terms));

export function cutTable(ranked: Ranked, { names, scales }: SampleScales): CutTable {
  const margins = cutMargins(ranked);
  const ends = margins.map((cut) => countPassing(ranked, cut));
  const strata = stretchSums({ ...ranked.events, rows: ranked.order }, names.length, ends).map(
    ({ sample, label, rows, weight, weightSquared }, stratum): SampleSums => ({
      ...names[sample],
      signal: label === 1,
      scale: scales[stratum],
      rows: running(rows),
      weight: running(weight),
      weightSquared: running(weightSquared),
    }),
  );
  const present = strata.filter(({ weightSquared }) => totalOf(weightSquared) > 0);
  const unscaled = (signal: boolean): Sums =>
    sumSamples(strata.filter((own) => own.signal === signal).map((sums) => ({ ...sums, scale: 1 })));
  return { margins, signal: unscaled(true), background: unscaled(false), samples: present };
}
