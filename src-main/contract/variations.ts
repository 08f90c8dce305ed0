// A variation is the simulation as it would be under one systematic shift.
import type { Variation } from './analysis.ts';
import { InputError } from './errors.ts';

/** In a varied weight this stands for each sample's nominal weight, unless a column has the name. */
export const NOMINAL_WEIGHT = 'nominal';

/** Reads `NAME=KIND:TEXT`. */
export function parseVariation(given: string): Variation {
  const [, name = '', kind, text = ''] = /^([^=]+)=\s*(weight|tree|suffix):(.+)$/s.exec(given) ?? [];
  if (name.trim() !== '' && text.trim() !== '')
    return { name: name.trim(), kind: kind as Variation['kind'], text: text.trim() };
  throw new InputError(
    `--variation takes NAME=weight:EXPRESSION, NAME=tree:TREE or NAME=suffix:TEXT, not "${given}".`,
  );
}

export const variationText = ({ name, kind, text }: Variation): string => `${name}=${kind}:${text}`;

/** One source of uncertainty. A variation without a partner is its `up`, whatever it is called, and has no `down`. */
export interface Nuisance<T = Variation> {
  name: string;
  up: T;
  down: T | null;
}

/** `jesUp` and `jesDown` make the pair `jes`, as do `jes_up` and `jes_dn`. The order is that of the variations. */
export function pairVariations<T extends { name: string }>(variations: readonly T[]): Nuisance<T>[] {
  const sideOf = ({ name }: T): string =>
    name.replace(/(?<=.)(?:(up)|down|dn)$/is, (_, up) => (up ? 'Up' : 'Down'));
  // Of two spellings of one side, the first is paired.
  const bySide = new Map(variations.toReversed().map((variation) => [sideOf(variation), variation]));
  const taken = new Set(variations.map(({ name }) => name));
  return variations.flatMap((variation): Nuisance<T>[] => {
    const stem = sideOf(variation).replace(/(Up|Down)$/, '');
    const [up, down] = [bySide.get(`${stem}Up`), bySide.get(`${stem}Down`)];
    if (!up || !down || ![up, down].includes(variation))
      return [{ name: variation.name, up: variation, down: null }];
    if (variation === down) return [];
    // Two nuisances of one name would move as one.
    const short = stem.replace(/(?<=[^_])(__1|[\s_.-]+)$/, '');
    const name = taken.has(short) ? variation.name : short;
    taken.add(name);
    return [{ name, up, down }];
  });
}

/** nanoAOD-tools and TopCPToolkit mark the nominal column too. */
const NOMINAL_MARK = /_+(nom|nominal|nosys|central)$/i;

export const withoutNominalMark = (column: string): string => column.replace(NOMINAL_MARK, '');

/** The column that takes this one's place under a suffix, if the file `has` one. The underscore may be left out. */
export function variedColumn(column: string, suffix: string, has: (name: string) => boolean): string | null {
  const stems = [column, withoutNominalMark(column)];
  return stems.flatMap((stem) => [stem + suffix, `${stem}_${suffix}`]).find(has) ?? null;
}

const folderOf = (tree: string): string => tree.slice(0, tree.lastIndexOf('/') + 1);

/**
 * The one of a file's `trees` that takes the place of `nominal`. The text is its name, in the same folder or else from
 * the top, or what is added to the nominal name. `sig_jesUp` belongs to `sig`, and so never stands in for `bkg`.
 */
export function variedTree(nominal: string, text: string, trees: readonly string[]): string | null {
  const spellings = [folderOf(nominal) + text, text, nominal + text, `${nominal}_${text}`];
  const isAnothers = (tree: string): boolean =>
    !tree.startsWith(nominal) && trees.some((other) => tree.startsWith(`${other}_`));
  return spellings.find((tree) => tree !== nominal && trees.includes(tree) && !isAnothers(tree)) ?? null;
}

const DIRECTION = /(?:(?:__1|_*)(Up|Down|Dn|UP|DOWN|DN)|(?:__1|_+|(?<=je[src]|sys))(up|down|dn))$/;
const KNOWN_SOURCE = /^(je[src]|jm[sr]|[tem]es|unclust|sys)/i;

/** Takes `_JES__1up` apart into `JES` and `Up`. Pile-up is no direction. */
export function shiftOf(text: string): { source: string; direction: 'Up' | 'Down' } | null {
  const found = DIRECTION.exec(text);
  if (!found || /pile_?up$/i.test(text)) return null;
  const direction = /up/i.test(found[1] ?? found[2]) ? 'Up' : 'Down';
  return { source: text.slice(0, found.index).replace(/^_+/, ''), direction };
}

/** Names the shifts, and keeps those that come in both directions or from a known source. */
function usual(kind: Variation['kind'], shifts: [shift: string, text: string][]): Variation[] {
  const found = new Map<string, Variation & { source: string }>();
  for (const [spelling, text] of shifts) {
    const { source = '', direction } = shiftOf(spelling) ?? {};
    const name = `${source}${direction}`;
    if (source !== '' && !found.has(name)) found.set(name, { name, kind, text, source });
  }
  return [...found.values()]
    .filter(
      ({ source }) => KNOWN_SOURCE.test(source) || (found.has(`${source}Up`) && found.has(`${source}Down`)),
    )
    .map(({ name, text }) => ({ name, kind, text }));
}

/** The suffixes by which some of these columns are shifted copies of others, as `MET_pt_jesUp` is of `MET_pt`. */
export function usualSuffixes(columns: readonly string[]): Variation[] {
  const stems = new Set([...columns, ...columns.map(withoutNominalMark)]);
  const suffixes = columns.filter(shiftOf).flatMap((name) => {
    const starts = [...name.matchAll(/_|\p{Lu}/gu)].map(({ index }) => index);
    const start = starts.findLast((index) => stems.has(name.slice(0, index)));
    return start === undefined ? [] : [name.slice(start)];
  });
  return usual(
    'suffix',
    suffixes.map((suffix) => [suffix, suffix]),
  );
}

/** The copies of a weight's factors that add only a direction, as `puWeightUp` does. They are named after the factor. */
export function usualWeightShifts(
  factors: readonly string[],
  columns: readonly string[],
): { name: string; nominal: string; copy: string }[] {
  return factors.flatMap((nominal) => {
    const stem = withoutNominalMark(nominal);
    const source = stem.replace(/^weight_+(?=.)|(?<=.)_*weight$/i, '');
    const shifts = columns.flatMap((copy) => {
      const rest = copy.startsWith(stem) ? copy.slice(stem.length) : '';
      const direction = /^_*up$/i.test(rest) ? 'Up' : /^_*(down|dn)$/i.test(rest) && 'Down';
      return direction ? { name: source + direction, nominal, copy } : [];
    });
    return new Set(shifts.map(({ name }) => name)).size === 2 ? shifts : [];
  });
}

/** Those of a file's trees that are shifted copies of `nominal`: `Events_jesUp`, or `JET_JER__1up` beside `nominal`. */
export function usualTrees(nominal: string, trees: readonly string[]): Variation[] {
  const folder = folderOf(nominal);
  const stem = withoutNominalMark(nominal);
  return usual(
    'tree',
    trees
      .filter((tree) => folderOf(tree) === folder && variedTree(nominal, tree, trees) === tree)
      .map((tree) => [
        tree.slice(tree.startsWith(stem) ? stem.length : folder.length),
        tree.slice(folder.length),
      ]),
  );
}
