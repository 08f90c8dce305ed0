import { range } from 'd3-array';
import type { Sums } from '../contract/histogram.ts';
import { type CutTable, marginOf, ROUND_SCORES, type SampleSums } from '../contract/performance.ts';
import { sumSamples } from '../contract/significance.ts';
import type { Ranked, Scored } from './scored.ts';

const EVEN_CUTS = 250;
const TAIL_CUTS = 120;

/** Names the samples, and says how far each one's events fall short of the whole sample. */
export interface SampleScales {
  names: string[];
  /** By stratum, which is twice the sample's index plus the label. */
  scales: number[];
}

type Strata = Pick<Scored, 'samples' | 'labels' | 'weights'>;

function stratumSums(
  { samples, labels, weights }: Strata,
  count: number,
): { net: Float64Array; absolute: Float64Array } {
  const net = new Float64Array(count);
  const absolute = new Float64Array(count);
  for (let row = 0; row < labels.length; row++) {
    const stratum = 2 * samples[row] + labels[row];
    net[stratum] += weights[row];
    absolute[stratum] += Math.abs(weights[row]);
  }
  return { net, absolute };
}

/** Scales each class of each sample in `part` up to its weight in `part` and `rest` together. */
export function sampleScales(names: string[], part: Strata, rest?: Strata): SampleScales {
  const count = 2 * names.length;
  const own = stratumSums(part, count);
  const other = rest && stratumSums(rest, count);
  const scales = range(count).map((stratum) => {
    if (!other || own.absolute[stratum] === 0) return 1;
    const scale = 1 + other.net[stratum] / own.net[stratum];
    // Where negative weights cancel a small part, its net weight says nothing about its share.
    return scale >= 1 && scale < Infinity ? scale : 1 + other.absolute[stratum] / own.absolute[stratum];
  });
  return { names, scales };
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

export function cutTable(ranked: Ranked, { names, scales }: SampleScales): CutTable {
  const { labels, weights, samples } = ranked;
  const margins = cutMargins(ranked);
  const running = {
    rows: new Float64Array(scales.length),
    weight: new Float64Array(scales.length),
    weightSquared: new Float64Array(scales.length),
  };
  const strata: Sums[] = scales.map(() => ({ rows: [], weight: [], weightSquared: [] }));
  let rank = 0;
  for (const cut of margins) {
    for (; rank < labels.length && ranked.margins[rank] >= cut; rank++) {
      const stratum = 2 * samples[rank] + labels[rank];
      running.rows[stratum]++;
      running.weight[stratum] += weights[rank];
      running.weightSquared[stratum] += weights[rank] * weights[rank];
    }
    strata.forEach((sums, stratum) => {
      sums.rows.push(running.rows[stratum]);
      sums.weight.push(running.weight[stratum]);
      sums.weightSquared.push(running.weightSquared[stratum]);
    });
  }
  const present: SampleSums[] = strata
    .map((sums, stratum) => ({
      name: names[stratum >> 1],
      signal: stratum % 2 === 1,
      scale: scales[stratum],
      ...sums,
    }))
    .filter((_, stratum) => running.weightSquared[stratum] > 0);
  const unscaled = (label: number): Sums =>
    sumSamples(strata.filter((_, stratum) => stratum % 2 === label).map((sums) => ({ ...sums, scale: 1 })));
  return { margins, signal: unscaled(1), background: unscaled(0), samples: present };
}
