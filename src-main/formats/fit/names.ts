/**
 * Distinct names that are safe in a datacard, in RooFit's formulas and as files: a letter, then letters, digits and
 * single underscores. They differ from the `reserved` ones, and in more than their case.
 */
export function identifiers(names: string[], reserved: string[] = []): string[] {
  const taken = new Set(reserved.map((name) => name.toLowerCase()));
  return names.map((given) => {
    const stem = (given.match(/[A-Za-z\d]+/g) ?? []).join('_').replace(/^(?![A-Za-z])/, 'x');
    let name = stem;
    for (let use = 2; taken.has(name.toLowerCase()); use++) name = `${stem}_${use}`;
    taken.add(name.toLowerCase());
    return name;
  });
}
