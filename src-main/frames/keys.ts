/** Finds the first position of a key, or -1. Keys are hashes already, and there may be more than a Map can hold. */
export function keyFinder(keys: Uint32Array): (key: number) => number {
  const slots = new Int32Array(2 * keys.length + 1).fill(-1);
  const slotOf = (key: number): number => {
    let slot = key % slots.length;
    while (slots[slot] >= 0 && keys[slots[slot]] !== key) slot = (slot + 1) % slots.length;
    return slot;
  };
  for (let at = keys.length - 1; at >= 0; at--) slots[slotOf(keys[at])] = at;
  return (key) => slots[slotOf(key)];
}
