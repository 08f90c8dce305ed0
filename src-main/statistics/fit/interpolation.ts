// How a process follows a nuisance α between its ±1σ variations and beyond them, as in HistFactory and pyhf.

/** A value and its derivative by α. */
export type Sloped = [value: number, slope: number];

/**
 * pyhf's code 4p. A bin moves by α times half the difference of its two variations, and by this times the mean of their
 * shifts. It is |α| with its corner rounded off.
 */
export function roundedSize(alpha: number): Sloped {
  if (Math.abs(alpha) >= 1) return [Math.abs(alpha), Math.sign(alpha)];
  const square = alpha * alpha;
  return [(square * (15 + square * (3 * square - 10))) / 8, (alpha * (30 + square * (18 * square - 40))) / 8];
}

/** pyhf's code 4: exponential beyond ±1, and within them the polynomial that joins it with two continuous derivatives. */
export function normalisation(down: number, up: number): (alpha: number) => Sloped {
  const [logDown, logUp] = [Math.log(down), Math.log(up)];
  // The even and odd parts at α = 1: of the value less 1, of the slope, and of the curvature.
  const [[even0, odd0], [even1, odd1], [even2, odd2]] = [0, 1, 2].map((order) => {
    const [above, below] = [up * logUp ** order, down * logDown ** order];
    return [(above + below) / 2 - Number(order === 0), (above - below) / 2];
  });
  const highestFirst = [
    (8 * even0 - 5 * even1 + even2) / 8,
    (3 * odd0 - 3 * odd1 + odd2) / 8,
    (-12 * even0 + 7 * even1 - even2) / 4,
    (-5 * odd0 + 5 * odd1 - odd2) / 4,
    (24 * even0 - 9 * even1 + even2) / 8,
    (15 * odd0 - 7 * odd1 + odd2) / 8,
    1,
  ];
  return (alpha) => {
    if (Math.abs(alpha) >= 1) {
      const rate = alpha > 0 ? logUp : -logDown;
      const value = Math.exp(rate * alpha);
      return [value, rate * value];
    }
    let [value, slope] = [0, 0];
    for (const coefficient of highestFirst) {
      slope = slope * alpha + value;
      value = value * alpha + coefficient;
    }
    return [value, slope];
  };
}
