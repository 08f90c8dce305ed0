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
