import { MAX_DEPTH, verify } from '../cursor.ts';
import type { Key, RootFile } from '../file.ts';
import { streamOf, type Stream, type RootTable } from '../table.ts';
import { BranchBaskets } from './branch-baskets.ts';
import { readLeaves, type BranchColumn } from './leaves.ts';
import { readMembers } from './members.ts';
import { readTree, verifyBranch, type Branch, type NamedItem, type Tree } from './metadata.ts';
import type { Streamers } from './streamers.ts';

export function isTree(className: string, streamers: Streamers): boolean {
  const lineage = new Set([className]);
  for (const name of lineage)
    for (const element of streamers.get(name)?.[0].elements ?? [])
      if (element.isBase) lineage.add(element.name);
  return ['TTree', 'TNtuple', 'TNtupleD'].some((name) => lineage.has(name)) && !lineage.has('TChain');
}

const READABLE_BRANCHES = ['TBranch', 'TBranchElement', 'TBranchObject'];

interface NamedBranch {
  branch: Branch;
  name: string;
  /** With the names of its parents, for when two objects have members of one name. */
  fullName: string;
}

function flatten(branches: Branch[]): NamedBranch[] {
  const found = new Map<Branch, NamedBranch>();
  function visit(branch: Branch | null, parent: string, depth: number): void {
    verify(depth < MAX_DEPTH, 'branches nest without end');
    verify(typeof branch?.fName === 'string' && !found.has(branch), 'a tree lists a branch wrongly');
    const name = branch.fName.replace(/(\[\w*\])+$|\.$/, '');
    const fullName = !parent || name.startsWith(`${parent}.`) ? name : `${parent}.${name}`;
    found.set(branch, { branch, name, fullName });
    if (!READABLE_BRANCHES.includes(branch.className)) return;
    verifyBranch(branch);
    for (const child of branch.fBranches) visit(child, fullName, depth + 1);
  }
  for (const branch of branches) visit(branch, '', 0);
  return [...found.values()];
}

function columnsOf(branch: Branch, entries: number, streamers: Streamers): BranchColumn[] {
  if (!READABLE_BRANCHES.includes(branch.className))
    return [{ suffix: '', reason: `it is a ${branch.className}, a kind of branch that is not supported` }];
  const columns =
    branch.className === 'TBranch' ? readLeaves(branch.fLeaves) : readMembers(branch, streamers);
  const refuse = (reason: string): BranchColumn[] => columns.map(({ suffix }) => ({ suffix, reason }));
  if (branch.fFileName) return refuse(`its values are kept in another file, ${branch.fFileName}`);
  if (branch.fEntries !== entries)
    return refuse(`it has ${branch.fEntries} entries, and its tree has ${entries}`);
  return columns;
}

/** A friend's path is as it was typed, and empty for the tree's own file. */
function companionsOf({ fAliases, fFriends, fTreeIndex }: Tree): Partial<RootTable> {
  const itemsOf = (list: Tree['fFriends']): NamedItem[] =>
    (Array.isArray(list?.items) ? list.items : []).filter(
      (item): item is NamedItem => typeof item?.fName === 'string',
    );
  const aliases = itemsOf(fAliases).map(({ fName, fTitle }) => ({ name: fName, expression: fTitle }));
  const friends = itemsOf(fFriends).map(({ fName, fTitle, fTreeName }) => ({
    name: fName,
    path: fTitle,
    tree: fTreeName || fName,
  }));
  return {
    ...(aliases.length > 0 && { aliases }),
    ...(friends.length > 0 && { friends }),
    ...(fTreeIndex ? { isIndexed: true } : {}),
  };
}

export async function openTree(file: RootFile, listed: Key, streamers: Streamers): Promise<RootTable> {
  const tree = await readTree(file, listed, streamers);
  const { fEntries: entries, fWeight = 1 } = tree;
  const branches = flatten(tree.fBranches);
  const all = branches.map(({ branch }) => branch);
  verify(
    all.length === 0 || all.some(({ fEntries }) => fEntries >= entries),
    'a tree claims more entries than any of its branches',
  );
  const uses = new Map<string, number>();
  for (const { name } of branches) uses.set(name, (uses.get(name) ?? 0) + 1);

  verify(Number.isFinite(fWeight), "a tree's weight is no number");
  const table: RootTable = {
    entries,
    columns: [],
    unreadable: [],
    ...(fWeight !== 1 && { weight: fWeight }),
    ...companionsOf(tree),
  };
  const taken = new Set<string>();
  for (const { branch, name: shortName, fullName } of branches) {
    const columns = columnsOf(branch, entries, streamers);
    const baskets = new BranchBaskets(file, branch, all);
    for (const column of columns) {
      const name = (uses.get(shortName) === 1 ? shortName : fullName) + column.suffix;
      if (taken.has(name)) table.unreadable.push({ name, reason: 'an earlier branch has the same name' });
      else if ('reason' in column) table.unreadable.push({ name, reason: column.reason });
      else {
        const { type, list, width } = column.decoder;
        const bytes = branch.fTotBytes / columns.length;
        const open = async (): Promise<Stream> => streamOf(type, bytes, baskets.segments(column.decoder));
        // The branch of a member's member is named after both.
        const path = fullName.replace('fCoordinates.fCoordinates', 'fCoordinates') + column.suffix;
        const isMember = path !== name && /(^|\.)(fCoordinates\.\w+|f[XYZE])$/.test(path);
        table.columns.push({
          name,
          type,
          list,
          width: list ? width : undefined,
          path: isMember ? path : undefined,
          open,
        });
      }
      taken.add(name);
    }
  }
  return table;
}
