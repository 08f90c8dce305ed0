import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

const native = kernels<{
  neighbourVotes(
    points: Float32Array,
    votes: Float32Array,
    k: number,
    events: Columns,
    positive: Float64Array,
    negative: Float64Array,
  ): void;
}>();

/** For each event, the sizes of the positive and negative votes of its k nearest rows of `points`, faded with distance. */
export function neighbourVotes(
  points: Float32Array,
  votes: Float32Array,
  k: number,
  events: Columns,
): { positive: Float64Array; negative: Float64Array } {
  const [positive, negative] = [new Float64Array(events[0].length), new Float64Array(events[0].length)];
  native.neighbourVotes(points, votes, k, events, positive, negative);
  return { positive, negative };
}
