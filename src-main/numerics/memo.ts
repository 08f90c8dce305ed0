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

/** Remembers what a function gives for an object, which must never change, for as long as that lives. */
export function onceForEach<K extends object, V>(make: (key: K) => V): (key: K) => V {
  const known = new WeakMap<K, V>();
  return (key) => getOrInsert(known, key, () => make(key));
}
