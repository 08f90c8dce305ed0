import { range } from 'd3-array';
import { kernels } from './addon.ts';

export interface PairEvents {
  /** Three features in a byte for each event: two bits for each, the first feature lowest. */
  trios: Uint8Array[];
  /** Background events come first. Each class's weights add up to its effective count. */
  weights: Float32Array;
  backgroundCount: number;
}

export interface Interaction {
  columns: [number, number];
  /** The G statistic of what either feature tells once the other is known, beyond what it tells alone. */
  statistic: number;
  together: number;
  alone: [number, number];
}

const native = kernels<{
  screenTrio(events: PairEvents, trio: number, minStatistic: number): Float32Array;
}>();

/** The pairs that begin in one trio and whose statistic is above `minStatistic`. */
export function screenTrio(events: PairEvents, trio: number, minStatistic: number): Interaction[] {
  const numbers = native.screenTrio(events, trio, minStatistic);
  return range(0, numbers.length, 6).map((start) => {
    const [first, second, statistic, together, firstAlone, secondAlone] = numbers.subarray(start);
    return { columns: [first, second], statistic, together, alone: [firstAlone, secondAlone] };
  });
}
