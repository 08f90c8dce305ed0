/** It is uniform on [0, 1). It serves as the `source` of d3-random's distributions. */
export type Random = () => number;

/** Mixes a value into a 32-bit hash, with MurmurHash3's finaliser. */
export function mixHash(hash: number, value: number): number {
  let mixed = (Math.imul(hash, 0x9e3779b1) + 0x7f4a7c15) ^ value;
  mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return (mixed ^ (mixed >>> 16)) >>> 0;
}

/** Gives a seed for one purpose, such as `('fold', 3)`, so that no stream depends on what ran before it. */
export function deriveSeed(seed: number, ...purpose: (string | number)[]): number {
  let hash = mixHash(0, seed);
  for (const character of purpose.join('\0')) hash = mixHash(hash, character.codePointAt(0) ?? 0);
  return hash;
}

export function randomStream(seed: number, ...purpose: (string | number)[]): Random {
  const key = deriveSeed(seed, ...purpose);
  let counter = 0;
  // Two rounds keep the streams of different keys from being reorderings of each other.
  return () => mixHash(mixHash(key, counter++), key) / 2 ** 32;
}

/** Gives the same numbers as `source`. Each `preview` gives those that are to come, and uses none of them up. */
export function previewable(source: Random): { random: Random; preview(): Random } {
  const ahead: number[] = [];
  return {
    random: () => ahead.shift() ?? source(),
    preview() {
      let next = 0;
      return () => (ahead[next++] ??= source());
    },
  };
}
