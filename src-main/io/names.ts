/** A column with no name is called by its position, from `c1`. A name's later uses get `_2`, `_3` and so on. */
export function uniqueNames(given: readonly string[]): string[] {
  const reserved = new Set(given);
  const uses = new Map<string, number>();
  return given.map((own, index) => {
    if (own && !uses.has(own)) {
      uses.set(own, 1);
      return own;
    }
    const base = own || `c${index + 1}`;
    let use = uses.get(base) ?? 1;
    let name = base;
    while (reserved.has(name)) name = `${base}_${++use}`;
    if (own) uses.set(own, use);
    reserved.add(name);
    return name;
  });
}

/** Distinct names without the marks that ROOT and uproot take for folders, cycles, types and dimensions. */
export function plainNames(names: string[]): string[] {
  const plain = names.map((name) => name.replace(/[^\p{L}\p{N}_.]/gu, '_') || '_');
  // A name that needs no change keeps it, wherever it comes.
  const reserved = new Set(names.filter((name, index) => name === plain[index]));
  const given = new Set<string>();
  return plain.map((name, index) => {
    while (given.has(name) || (name !== names[index] && reserved.has(name))) name += '_';
    given.add(name);
    return name;
  });
}
