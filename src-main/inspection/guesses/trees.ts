// These guesses tell which of a file's trees hold the events.
import { basename } from 'node:path';
import { greatest, groups, rollup, sum } from 'd3-array';
import type { Sample, Variation } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import { variedTree } from '../../contract/variations.ts';
import { listed } from '../../contract/wording.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { classHint, compact, useHint, wordsOf } from '../../selection/names.ts';

export interface Wanted {
  role?: Sample['role'];
  use?: Sample['use'];
  /** The trees that these name are no samples, whatever they are called. */
  variations?: readonly Variation[];
}

/** These are in order of preference. */
const MAIN_TREES = ['events', 'nominal', 'reco', 'decaytree'];
const BOOKKEEPING =
  /^(runs|luminosityblocks|lumituple|(event)?metadata(tree)?|meta|parametersets|parentage|sumweights|cutflow|analysistracking)$/;
const TRUTH = /^(truth(tree)?|particlelevel|partonlevel|gen(tree)?|mcdecaytree)$/;
const SHIFTS = ['up', 'down', 'dn', 'sys', 'syst'];

const treeOf = ({ info }: StoredTable): string => info.tree ?? '';

/** Such a tree has an entry for each run or job, and not for each event. */
const isBookkeeping = (tree: string): boolean => BOOKKEEPING.test(compact(basename(tree)));

const isShifted = (tree: string): boolean =>
  wordsOf(tree)
    .slice(1)
    .some((word) => SHIFTS.includes(word));

/** `reco_JES_up` or `reco_smeared`, beside a tree of the same class and use. `sig_300` is a signal of its own. */
function isVariation(table: StoredTable, all: StoredTable[]): boolean {
  const tree = treeOf(table);
  const hints = (name: string): string => [classHint(name)?.role, useHint(name)].join();
  const lengthens = (other: string): boolean =>
    tree.startsWith(other) && /^_+[a-z]/i.test(tree.slice(other.length));
  const varies = (other: string): boolean =>
    isShifted(tree)
      ? lengthens(other) || (!isShifted(other) && hints(other) === hints(tree))
      : lengthens(other) && hints(other) === hints(tree);
  return all.map(treeOf).some((other) => !isBookkeeping(other) && varies(other));
}

function statedTrees(tables: StoredTable[], variations: readonly Variation[]): Set<string | null> {
  const trees = tables.map(treeOf);
  const texts = variations.filter(({ kind }) => kind === 'tree').map(({ text }) => text);
  return new Set(texts.flatMap((text) => trees.map((tree) => variedTree(tree, text, trees))));
}

/** Keeps the tables that pass, or all of them if none does. */
function preferring(tables: StoredTable[], passes: (table: StoredTable) => boolean): StoredTable[] {
  const passing = tables.filter(passes);
  return passing.length > 0 ? passing : tables;
}

/** Picks a file's trees named for a class or a use, or else the main one. An empty tree is as good as a full one. */
function chooseTrees(
  tables: StoredTable[],
  { role, use, variations = [] }: Wanted,
  sizeOf: (tree: string) => number,
): StoredTable[] {
  const varied = statedTrees(tables, variations);
  const candidates = [
    (table: StoredTable) => !isBookkeeping(treeOf(table)),
    (table: StoredTable) => table.info.columns.length > 0,
    (table: StoredTable) => !TRUTH.test(compact(basename(treeOf(table)))),
    (table: StoredTable) => !varied.has(treeOf(table)),
    (table: StoredTable) => !isVariation(table, tables),
  ].reduce(preferring, tables);
  const classed = candidates.filter((table) => {
    const hint = classHint(treeOf(table));
    return role && role !== 'labelled' ? hint?.role === role : hint !== null;
  });
  const named = classed.length > (role && role !== 'labelled' ? 0 : 1) ? classed : [];
  const used = (named.length > 0 ? named : candidates).filter((table) => {
    const hint = useHint(treeOf(table));
    return use && use !== 'split' ? hint === use : hint !== null && named.length === 0;
  });
  // TMVA leaves an empty TestTree where nothing was held out.
  const filled = preferring(used.length > 0 ? used : named, (table) => sizeOf(treeOf(table)) > 0);
  if (filled.length > 0) return filled;
  const [main] = MAIN_TREES.flatMap((name) =>
    candidates.filter((table) => compact(basename(treeOf(table))) === name),
  );
  return [main ?? greatest(candidates, (table) => sizeOf(treeOf(table))) ?? tables[0]];
}

interface FileTrees {
  all: StoredTable[];
  chosen: StoredTable[];
}

/** A file that lacks the others' tree must not stand in one that they pass over. */
function refuseStandIns(files: FileTrees[]): void {
  const passedOver = new Map(
    files.flatMap(({ all, chosen }) =>
      all.filter((table) => !chosen.includes(table)).map((table) => [treeOf(table), chosen] as const),
    ),
  );
  for (const table of files.flatMap(({ chosen }) => chosen)) {
    const usual = passedOver.get(treeOf(table));
    if (!usual) continue;
    throw new InputError(
      `${table.location.path} would be read from ${treeOf(table)}, and ${usual[0].location.path} from ` +
        `${listed(usual.map(treeOf))}. Leave one out, or name the tree, as in FILE:${treeOf(usual[0])}.`,
    );
  }
}

/**
 * The tables to read, for each argument and each of its files. Where size decides, it is a tree's size in all the
 * files together, so that they agree. A tree that is `inUse` for other samples comes before any size.
 */
export function chooseTables(
  found: StoredTable[][],
  wanted: Wanted = {},
  inUse: readonly (string | null)[] = [],
): StoredTable[][][] {
  const sizes = rollup(
    found.flat(),
    (same) => sum(same, ({ info }) => info.entries * info.columns.length),
    treeOf,
  );
  for (const tree of inUse) if (tree !== null) sizes.set(tree, Infinity);
  return found.map((tables) => {
    const files = groups(tables, ({ location }) => location.path).map(([, all]) => ({
      all,
      chosen: chooseTrees(all, wanted, (tree) => sizes.get(tree) ?? 0),
    }));
    refuseStandIns(files);
    return files.map(({ chosen }) => chosen);
  });
}
