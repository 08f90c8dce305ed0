/** Gives the value under `key`, which is first made and kept if there is none. The map may be a weak one. */
export function getOrInsert<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): void },
  key: K,
  make: () => NoInfer<V>,
): V {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}
