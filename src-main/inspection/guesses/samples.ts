import { basename } from 'node:path';
import { groups, sum } from 'd3-array';
import { type Sample, sampleSchema } from '../../contract/analysis.ts';
import type { Location } from '../../contract/sources.ts';
import { listed } from '../../contract/wording.ts';
import { requireRoom } from '../../selection/identity.ts';
import { describeSum } from '../../selection/weights.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { befriend } from '../../store/friends.ts';
import type { Draft } from './draft.ts';
import { classHint, spellingOf, useHint } from '../../selection/names.ts';
import { commonName, fileStem, freeName, namesFor, type Unnamed } from './sample-names.ts';
import { chooseTables, type Wanted } from './trees.ts';

/** A group is some FILE arguments, with what the user has said of them. */
export interface FileGroup extends Wanted {
  paths: string[];
}

const pathsOf = (tables: StoredTable[]): string[] => tables.map(({ location }) => location.path);

/** One argument is one sample, unless the names of its trees or files tell classes or uses apart. */
function samplesOf(
  argument: string,
  chosen: StoredTable[][],
  group: FileGroup,
): (Omit<Unnamed, 'sample'> & { tables: StoredTable[] })[] {
  const tables = chosen.flat();
  const byTree = groups(tables, ({ info }) => info.tree);
  const namedByTree = (tree: string | null): tree is string =>
    tree !== null && argument.endsWith(`:${tree}`) && (classHint(tree)?.sure ?? false) && tree.length > 1;
  if (chosen.some(({ length }) => length > 1) || namedByTree(byTree[0][0])) {
    return byTree.map(([tree, same]) => ({
      wanted: basename(tree ?? commonName(pathsOf(same))),
      argument: null,
      tables: same,
    }));
  }
  const stems = tables.map(({ location }) => fileStem(location.path));
  const differ = (hintOf: (name: string) => unknown): boolean => new Set(stems.map(hintOf)).size > 1;
  const mixed = (!group.role && differ((stem) => classHint(stem)?.role)) || (!group.use && differ(useHint));
  return mixed
    ? tables.map((table, index) => ({ wanted: stems[index], argument: null, tables: [table] }))
    : [{ wanted: commonName(pathsOf(tables)), argument, tables }];
}

/** Names the trees that the new samples take, for each argument whose files hold others too. */
function sayTrees(draft: Draft, added: string[], paths: string[], found: StoredTable[][]): void {
  const treesOf = (locations: Location[]): string[] => [
    ...new Set(locations.map(({ tree }) => String(tree))),
  ];
  for (const [index, tables] of found.entries()) {
    const files = new Set(tables.map(({ location }) => location.path));
    const isHere = ({ path }: Location): boolean => files.has(path);
    const samples = draft.analysis.samples.filter(
      ({ name, sources }) => added.includes(name) && sources.some(isHere),
    );
    const read = treesOf(samples.flatMap(({ sources }) => sources.filter(isHere)));
    const held = treesOf(tables.map(({ location }) => location));
    if (read.length === 0 || read.length >= held.length) continue;
    draft.say(
      `Reading ${listed(read)} of ${basename(paths[index])}, which holds ${listed(held)}.`,
      'trees',
      samples.map(({ name }) => name),
    );
  }
}

/** Says what those of the samples that leave it open divide their cross-section by. */
export function sayScales(draft: Draft, samples: Sample[]): void {
  const open = samples.filter(({ scale }) => scale.kind === 'crossSection' && scale.sumOfWeights === null);
  const sumOf = (sample: Sample): string | null =>
    describeSum(draft.events, draft.analysis.samples.indexOf(sample));
  for (const [from, same] of groups(open, sumOf)) {
    const names = same.map(({ name }) => name);
    draft.say(`The generated sum of weights of ${listed(names)} is ${from}.`, 'scale', names);
  }
}

function sayTreeWeights(draft: Draft, added: string[]): void {
  const { samples } = draft.analysis;
  const weighted = draft.events.sources.filter(
    ({ sample, table }) => table.info.weight !== undefined && added.includes(samples[sample].name),
  );
  for (const [name, own] of groups(weighted, ({ sample }) => samples[sample].name)) {
    const weights = listed([...new Set(own.map(({ table }) => String(table.info.weight)))]);
    draft.say(
      `The events of ${name} count ${weights} times, which is the weight saved with the tree.`,
      'trees',
      [name],
    );
  }
}

/** What follows whenever samples have been added. */
export function finishAdding(draft: Draft, added: string[]): void {
  sayTreeWeights(draft, added);
  requireRoom(sum(draft.events.sources, ({ table }) => table.info.entries));
}

/** Opens the files and adds them as samples, unlabelled unless a role is given. Returns their names for each group. */
export async function addSamples(draft: Draft, fileGroups: FileGroup[]): Promise<string[][]> {
  const { store, work } = draft.events;
  const earlier = draft.analysis.samples;
  store.warm();
  const samples = [...earlier];
  let { nextSourceNumber } = draft.analysis;
  const added: (Unnamed & { group: FileGroup })[] = [];
  const repeats: [wanted: string, holders: number[]][] = [];
  const found: StoredTable[][][] = [];
  for (const group of fileGroups) {
    const { paths, role = 'data', use = 'split', variations = draft.analysis.variations } = group;
    const own = await store.catalogue.expand(paths, work.signal);
    found.push(own);
    const inUse = samples.flatMap(({ sources }) => sources.map(({ tree }) => tree));
    const chosen = chooseTables(own, { ...group, variations }, inUse);
    for (const { tables, ...naming } of chosen.flatMap((files, at) => samplesOf(paths[at], files, group))) {
      const alike = samples.filter(
        (sample) => (group.role ?? sample.role) === sample.role && (group.use ?? sample.use) === sample.use,
      );
      const open = new Set(
        alike.flatMap(({ sources }) => sources.map(({ path, tree }) => `${path}:${tree}`)),
      );
      const locations = tables
        .map(({ location }) => location)
        .filter(({ path, tree }) => !open.has(`${path}:${tree}`));
      if (locations.length === 0) {
        const holders = alike.filter(({ sources }) =>
          sources.some(({ path }) => path === tables[0].location.path),
        );
        repeats.push([naming.wanted, holders.map((holder) => samples.indexOf(holder))]);
        continue;
      }
      const name = freeName(naming.wanted, locations[0], samples);
      const sources = locations.map((location) => ({ ...location, number: nextSourceNumber++ }));
      const sample = sampleSchema.parse({ name, sources, role, use });
      samples.push(sample);
      added.push({ ...naming, sample, group });
    }
  }

  const names = namesFor(added, earlier);
  for (const [index, { sample }] of added.entries()) {
    draft.otherNames.set(sample.name, names[index]);
    sample.name = names[index];
  }
  draft.edit({ samples, nextSourceNumber });
  for (const [wanted, holders] of repeats)
    draft.say(
      `${wanted} is open already, and is not added twice.`,
      'trees',
      holders.map((at) => samples[at].name),
    );
  const byGroup = fileGroups.map((group) => names.filter((_, index) => added[index].group === group));
  for (const [index, { paths }] of fileGroups.entries()) sayTrees(draft, byGroup[index], paths, found[index]);
  finishAdding(draft, names);
  return byGroup;
}

/** Gives the samples' files, taken together, the friends that the FILE arguments name. */
export async function addFriends(draft: Draft, samples: Sample[], files: string[]): Promise<void> {
  const { store, work } = draft.events;
  const befriended = await befriend(
    store.catalogue,
    samples.flatMap(({ sources }) => sources),
    files,
    work.signal,
  );
  const byNumber = new Map(befriended.map((source) => [source.number, source]));
  draft.editSamples(({ sources }) => ({
    sources: sources.map((source) => byNumber.get(source.number) ?? source),
  }));
}

/** Joins columns that differ only in case or punctuation, as jet1_pt and jet_1_pt, where no file has both. */
export function alignSpellings(draft: Draft, earlier: ReadonlySet<string>): void {
  const { columns, bySource } = draft.events.schema;
  const partial = [...columns.values()].filter(({ absentFrom }) => absentFrom.length > 0);
  const renames = groups(partial, ({ name }) => spellingOf(name)).flatMap(([, [first, ...others]]) => {
    const clash = [...bySource.values()].some(
      (named) => [first, ...others].filter(({ name }) => named.has(name)).length > 1,
    );
    const fresh = others.filter(({ name, stored }) => name === stored && !earlier.has(name));
    return clash ? [] : fresh.map(({ name }) => ({ from: name, to: first.name }));
  });
  if (renames.length === 0) return;
  const pairs = renames.map(({ from, to }) => `${from} as ${to}`);
  draft.edit({ renames: [...draft.analysis.renames, ...renames] });
  draft.say(
    `Reading ${listed(pairs, 3)}, as the other files spell it.`,
    'column',
    renames.map(({ from }) => from),
  );
}
