import { basename, dirname, parse } from 'node:path';
import { groups, sum } from 'd3-array';
import { type Sample, sampleSchema, sourcesOf } from '../../contract/analysis.ts';
import type { Location } from '../../contract/sources.ts';
import { listed } from '../../contract/wording.ts';
import { requireRoom } from '../../selection/identity.ts';
import { describeSum } from '../../selection/weights.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import type { Draft } from './draft.ts';
import { classHint, spellingOf, useHint } from '../../selection/names.ts';
import { chooseTables, type Wanted } from './trees.ts';

/** A group is some FILE arguments, with what the user has said of them. */
export interface FileGroup extends Wanted {
  paths: string[];
}

export function fileStem(path: string): string {
  return parse(basename(path).replace(/\.(gz|\d+)$/, '')).name;
}

function commonName(tables: StoredTable[]): string {
  const stems = tables.map(({ location }) => fileStem(location.path));
  if (stems.length === 1) return stems[0];
  let length = 0;
  while (length < stems[0].length && stems.every((stem) => stem[length] === stems[0][length])) length++;
  const prefix = stems[0].slice(0, length).replace(/[\W_\d]+$/, '');
  const folder = basename(dirname(tables[0].location.path));
  // "signal/part_1.root" is better named after its folder.
  return (classHint(folder) && !classHint(prefix) ? folder : prefix) || folder || stems[0];
}

/** One argument is one sample, unless the names of its trees or files tell classes or uses apart. */
function samplesOf(argument: string, chosen: StoredTable[][], group: FileGroup): [string, StoredTable[]][] {
  const tables = chosen.flat();
  const byTree = groups(tables, ({ info }) => info.tree);
  const namedByTree = (tree: string | null): tree is string =>
    tree !== null && argument.endsWith(`:${tree}`) && (classHint(tree)?.sure ?? false) && tree.length > 1;
  if (chosen.some(({ length }) => length > 1) || namedByTree(byTree[0][0])) {
    return byTree.map(([tree, same]) => [basename(tree ?? commonName(same)), same]);
  }
  const stems = tables.map(({ location }) => fileStem(location.path));
  const differ = (hintOf: (name: string) => unknown): boolean => new Set(stems.map(hintOf)).size > 1;
  const mixed = (!group.role && differ((stem) => classHint(stem)?.role)) || (!group.use && differ(useHint));
  return mixed ? tables.map((table, index) => [stems[index], [table]]) : [[commonName(tables), tables]];
}

function freeName(wanted: string, { path, tree }: Location, samples: Sample[]): string {
  const taken = new Set(samples.map(({ name }) => name));
  const sameFile = samples.some(({ sources }) => sources[0].path === path);
  const names = [wanted, sameFile && tree ? basename(tree) : `${basename(dirname(path))}/${wanted}`];
  const numbered = Array.from({ length: taken.size + 1 }, (_, index) => `${wanted} (${index + 2})`);
  return [...names, ...numbered].find((name) => name !== '' && !taken.has(name)) as string;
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

/** Opens the files and adds them as samples, unlabelled unless a role is given. Returns their names. */
export async function addSamples(draft: Draft, group: FileGroup): Promise<string[]> {
  const { store, work } = draft.events;
  const { paths, role = 'data', use = 'split' } = group;
  store.warm();
  const found = await store.catalogue.expand(paths, work.signal);
  const samples = [...draft.analysis.samples];
  let { nextSourceNumber } = draft.analysis;
  const added: string[] = [];
  const inUse = sourcesOf(draft.analysis).map(({ tree }) => tree);
  const chosen = chooseTables(found, group, inUse);
  for (const [wanted, tables] of chosen.flatMap((files, index) => samplesOf(paths[index], files, group))) {
    const alike = samples.filter(
      (sample) => (group.role ?? sample.role) === sample.role && (group.use ?? sample.use) === sample.use,
    );
    const open = new Set(alike.flatMap(({ sources }) => sources.map(({ path, tree }) => `${path}:${tree}`)));
    const locations = tables
      .map(({ location }) => location)
      .filter(({ path, tree }) => !open.has(`${path}:${tree}`));
    if (locations.length === 0) {
      const holders = alike.filter(({ sources }) =>
        sources.some(({ path }) => path === tables[0].location.path),
      );
      draft.say(
        `${wanted} is open already, and is not added twice.`,
        'trees',
        holders.map(({ name }) => name),
      );
      continue;
    }
    const name = freeName(wanted, locations[0], samples);
    const sources = locations.map((location) => ({ ...location, number: nextSourceNumber++ }));
    samples.push(sampleSchema.parse({ name, sources, role, use }));
    added.push(name);
  }
  draft.edit({ samples, nextSourceNumber });
  sayTrees(draft, added, paths, found);
  sayTreeWeights(draft, added);
  requireRoom(sum(draft.events.sources, ({ table }) => table.info.entries));
  return added;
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
