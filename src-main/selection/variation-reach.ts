// Which samples a variation reaches, and what each becomes under it. It reads no event.
import { group } from 'd3-array';
import type { Sample, Source, Variation } from '../contract/analysis.ts';
import { isFromData } from '../contract/data/twins.ts';
import { InputError } from '../contract/errors.ts';
import { NOMINAL_WEIGHT, variedColumn, variedTree, withoutNominalMark } from '../contract/variations.ts';
import { listed } from '../contract/wording.ts';
import { replaceColumns } from '../expressions/names.ts';
import { storedBehind } from '../expressions/recipe.ts';
import { getOrInsert } from '../numerics/memo.ts';
import type { NamedColumns } from '../store/named-columns.ts';
import { hasEntries, type OpenSource, type SampleColumns } from '../store/schema.ts';
import type { Events } from './events.ts';
import { factorsOf } from './generated-sum.ts';
import { sampleWeights } from './weights.ts';

export type VariedSample = Sample & SampleColumns;

export const variationError = ({ name }: Variation, cause: string): InputError =>
  new InputError(`The variation "${name}" ${cause}`);

export function treesBeside({ store }: Events, { table }: OpenSource): string[] {
  const tables = store.catalogue.tablesAt({ path: table.location.path, tree: null });
  return tables.flatMap(({ info }) => info.tree ?? []);
}

/** Whether the sample has it. Some of its files alone would shift a part of it, and so understate the effect. */
function inAllOrNone(
  variation: Variation,
  sources: OpenSource[],
  what: string,
  has: (source: OpenSource) => boolean,
): boolean {
  const having = sources.find(has);
  const lacking = sources.filter(hasEntries).find((source) => !has(source));
  if (!having || !lacking) return having !== undefined;
  throw variationError(
    variation,
    `needs ${what}, which ${having.table.location.path} has and ${lacking.table.location.path} of the same sample lacks.`,
  );
}

type Change = (sample: Sample, sources: OpenSource[], index: number) => Partial<VariedSample> | null;

function weightChange(events: Events, variation: Variation): Change {
  const { analysis, schema } = events;
  const nominal = sampleWeights(events);
  // There may be hundreds of samples, and few weights among them.
  const known = new Map<string | null, { weight: string; stored: string[] }>();
  const varied = (own: string | null): { weight: string; stored: string[] } => {
    const weight = schema.columns.has(NOMINAL_WEIGHT)
      ? variation.text
      : replaceColumns(variation.text, new Map([[NOMINAL_WEIGHT, `(${own ?? 1})`]]));
    try {
      events.sql().weight(weight);
    } catch (error) {
      throw error instanceof InputError
        ? variationError(variation, `cannot be evaluated. ${error.message}`)
        : error;
    }
    return { weight, stored: storedBehind(analysis, [weight]) };
  };
  return (_, sources, index) => {
    const { weight, stored } = getOrInsert(known, nominal[index], () => varied(nominal[index]));
    const has = (name: string): boolean =>
      inAllOrNone(variation, sources, name, ({ number }) => schema.bySource.get(number)?.has(name) ?? false);
    return stored.every(has) ? { weight } : null;
  };
}

/** A friend of the nominal tree is no friend of the varied one, whose own is the tree of that variation beside it. */
function inTree(
  { store }: Events,
  source: Source,
  tree: string | null | undefined,
  { text }: Variation,
): Source {
  if (!tree) return source;
  const friends = source.friends?.flatMap((friend) => {
    const trees = store.catalogue
      .tablesAt({ path: friend.path, tree: null })
      .flatMap(({ info }) => info.tree ?? []);
    const varied = friend.tree && variedTree(friend.tree, text, trees);
    return varied ? { ...friend, tree: varied } : [];
  });
  return { ...source, tree, friends };
}

function treeChange(events: Events, variation: Variation): Change {
  const taken = new Map<string, string | null>();
  const treeOf = (source: OpenSource): string | null => {
    const { location, info } = source.table;
    const tree = info.tree && variedTree(info.tree, variation.text, treesBeside(events, source));
    if (!tree) return null;
    const place = `${location.path}:${tree}`;
    if ((taken.get(place) ?? info.tree) !== info.tree)
      throw variationError(variation, `would read ${place} for both ${taken.get(place)} and ${info.tree}.`);
    taken.set(place, info.tree);
    return tree;
  };
  return (sample, sources) => {
    const trees = new Map(sources.map((source) => [source.number, treeOf(source)]));
    if (!inAllOrNone(variation, sources, `the tree ${variation.text}`, ({ number }) => !!trees.get(number)))
      return null;
    return {
      sources: sample.sources.map((source) => inTree(events, source, trees.get(source.number), variation)),
    };
  };
}

const knownStems = new WeakMap<NamedColumns, Map<string, [name: string, stored: string][]>>();

/** Each column that has a copy with the suffix, by its name in the analysis, and that copy's name in the file. */
function copiesAmong(columns: NamedColumns, suffix: string): Map<string, string> {
  // There may be hundreds of suffixes, files and columns, so only the columns that end so are looked at.
  const copies = new Set<string>();
  for (const { name } of columns.values()) if (name.endsWith(suffix)) copies.add(name);
  if (copies.size === 0) return new Map();
  const byStem = getOrInsert(knownStems, columns, () =>
    group(
      [...columns].map(([name, column]): [string, string] => [name, column.name]),
      ([, stored]) => withoutNominalMark(stored),
    ),
  );
  const stems = [...copies].flatMap((copy) =>
    [0, 1].map((more) => withoutNominalMark(copy.slice(0, -suffix.length - more))),
  );
  return new Map(
    stems
      .flatMap((stem) => byStem.get(stem) ?? [])
      .flatMap(([name, stored]) => {
        const copy = variedColumn(stored, suffix, (other) => copies.has(other));
        return copy === null ? [] : [[name, copy] as const];
      }),
  );
}

/** The columns of a source, by their names in the analysis, that have a copy with the suffix. */
export function shiftedColumns({ schema }: Events, { number }: OpenSource, suffix: string): string[] {
  return [...copiesAmong(schema.bySource.get(number) ?? new Map(), suffix).keys()];
}

/** The columns that are there for these variations' sake: suffixed copies, and the factors of varied weights. */
export function variedCopies(events: Events, variations: readonly Variation[]): Set<string> {
  const { analysis, schema } = events;
  const newNames = new Map(analysis.renames.map(({ from, to }) => [from, to]));
  const textsOf = (wanted: Variation['kind']): string[] =>
    variations.filter(({ kind }) => kind === wanted).map(({ text }) => text);
  const copies = textsOf('suffix').flatMap((suffix) => [...copiesAmong(schema.stored, suffix).values()]);
  const factors = textsOf('weight').flatMap((text) =>
    factorsOf(events, text).flatMap(({ column }) => column ?? []),
  );
  return new Set([...copies.map((name) => newNames.get(name) ?? name), ...factors]);
}

function suffixChange(events: Events, variation: Variation): Change {
  return (_, sources) => {
    const shifted = new Map(
      sources.map((source) => [source, shiftedColumns(events, source, variation.text)]),
    );
    const names = new Set([...shifted.values()].flat());
    for (const name of names)
      inAllOrNone(variation, sources, `a copy of ${name}`, (source) => !!shifted.get(source)?.includes(name));
    return names.size > 0 ? { suffix: variation.text } : null;
  };
}

const CHANGES = { weight: weightChange, tree: treeChange, suffix: suffixChange };

function whyUnreached(events: Events, { kind, text }: Variation): string {
  if (kind === 'weight') return `none has every column of ${text}`;
  if (kind === 'suffix') return `none has a column that is another's name with ${text} after it`;
  const trees = [...new Set(events.sources.flatMap((source) => treesBeside(events, source)))];
  return `none has a tree ${text}${trees.length > 0 ? `. The files hold ${listed(trees, 12)}` : ''}`;
}

/** Each sample as it is under the variation, or null if it stays nominal, as data do. One that reaches none is refused. */
export function variedSamples(events: Events, variation: Variation): (VariedSample | null)[] {
  const change = CHANGES[variation.kind](events, variation);
  const sources = group(events.sources, ({ sample }) => sample);
  const varied = events.analysis.samples.map((sample, index) => {
    const edit =
      sample.role === 'data' || isFromData(sample) ? null : change(sample, sources.get(index) ?? [], index);
    return edit && { ...sample, ...edit };
  });
  if (varied.some(Boolean)) return varied;
  throw variationError(variation, `reaches no simulated sample, as ${whyUnreached(events, variation)}.`);
}
