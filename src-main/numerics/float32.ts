export const HIGHEST_FLOAT = 3.4028234663852886e38;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** Neighbouring float32 values have neighbouring ranks. */
function rankOf(value: number): number {
  float[0] = Math.abs(value);
  return value < 0 ? -bits[0] : bits[0];
}

function floatAt(rank: number): number {
  bits[0] = Math.abs(rank);
  return rank < 0 ? -float[0] : float[0];
}

export const floatAbove = (value: number): number => floatAt(rankOf(value) + 1);
export const floatBelow = (value: number): number => floatAt(rankOf(value) - 1);

export function finiteFloat(value: number): number {
  return Math.min(Math.max(Math.fround(value), -HIGHEST_FLOAT), HIGHEST_FLOAT);
}

/** The threshold that parts float32 values as the double does. */
export function floatAtLeast(value: number): number {
  const nearest = finiteFloat(value);
  return finiteFloat(nearest < value ? floatAbove(nearest) : nearest);
}

/** For each target, the lowest float32 that a never-falling map takes to it or beyond, or else the highest. */
export function lowestReaching(
  targets: readonly number[],
  map: (values: Float32Array) => Float32Array,
): Float32Array {
  const low = new Float64Array(targets.length).fill(rankOf(-HIGHEST_FLOAT));
  const high = new Float64Array(targets.length).fill(rankOf(HIGHEST_FLOAT));
  for (let halving = 0; halving < 32; halving++) {
    const middle = low.map((rank, at) => Math.floor((rank + high[at]) / 2));
    map(Float32Array.from(middle, floatAt)).forEach((mapped, at) => {
      if (mapped >= targets[at]) high[at] = middle[at];
      else low[at] = Math.min(middle[at] + 1, high[at]);
    });
  }
  return Float32Array.from(high, floatAt);
}

/** Short digits that read back as the same float32, with a point or an exponent so that they are never an integer. */
export function floatText(value: number): string {
  const exact = Math.fround(value);
  const short = Number(exact.toPrecision(7));
  return doubleText(Math.fround(short) === exact ? short : Number(exact.toPrecision(9)));
}

export function doubleText(value: number): string {
  const text = String(value);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
}
