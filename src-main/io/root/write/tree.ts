import { sum } from 'd3-array';
import { InputError } from '../../../contract/errors.ts';
import type { ColumnInfo } from '../../../contract/sources.ts';
import { type Batch, sliceRows, type Table } from '../../batch.ts';
import { BranchWriter, DEFAULT_OFFSET_SLOTS } from './branch.ts';
import { plainNames } from '../../names.ts';
import { type NewFile, splitPath } from './new-file.ts';
import { DEFAULT_STYLE } from './objects.ts';
import type { RecordWriter } from './records.ts';

/** The entries that are held before every branch writes a basket. */
const CLUSTER_BYTES = 8 * 2 ** 20;
/** Wide trees hold more, as each basket has a fixed cost to write and to read. */
const MIN_BASKET_BYTES = 2 ** 15;
const SLICE_ROWS = 2 ** 15;

/** ROOT's own settings for a new tree. */
const TREE_DEFAULTS = {
  ...DEFAULT_STYLE,
  fWeight: 1,
  fScanField: 25,
  fDefaultEntryOffsetLen: DEFAULT_OFFSET_SLOTS,
  fMaxEntries: 1e12,
  fMaxEntryLoop: 1e12,
  fAutoSave: -3e8,
  fAutoFlush: -3e7,
  fEstimate: 1e6,
};

function branchesFor(columns: readonly ColumnInfo[]): BranchWriter[] {
  const textList = columns.find(({ type, list }) => list && type === 'text');
  if (textList)
    throw new InputError(`"${textList.name}" holds lists of text. Leave it out, or write Parquet.`);
  const counters = columns.filter(({ list }) => list).map(({ name }) => `n${name}`);
  const names = plainNames([...columns.map(({ name }) => name), ...counters]);
  const counterNames = names.splice(columns.length);
  return columns.map(
    ({ type, list }, index) =>
      new BranchWriter(
        names[index],
        type,
        list ? new BranchWriter(counterNames.shift() as string, 'int32') : undefined,
      ),
  );
}

function* slices({ rows, columns }: Batch, infos: readonly ColumnInfo[]): Generator<Batch> {
  const incomplete = infos.find((_, index) => columns[index].valid?.includes(0));
  if (incomplete)
    throw new InputError(
      `"${incomplete.name}" has missing values, which ROOT's integers cannot hold. Leave it out, or write Parquet.`,
    );
  for (let from = 0; from < rows; from += SLICE_ROWS) {
    const to = Math.min(from + SLICE_ROWS, rows);
    yield { rows: to - from, columns: columns.map((column) => sliceRows(column, from, to)) };
  }
}

/** Writes the baskets. One cluster is compressed and written while the next is gathered. */
export async function writeBranches(
  file: RecordWriter,
  { name, columns, batches }: Table,
): Promise<{ entries: number; branches: BranchWriter[] }> {
  const writers = branchesFor(columns);
  const branches = writers.flatMap((writer) => (writer.counter ? [writer.counter, writer] : [writer]));
  let [entries, heldBytes] = [0, 0];
  let writing = Promise.resolve();

  async function writeCluster(): Promise<void> {
    for (const place of await Promise.all(branches.map((branch) => branch.seal(file, name)))) await place();
  }

  for await (const batch of batches) {
    for (const slice of slices(batch, columns)) {
      entries += slice.rows;
      heldBytes += sum(writers, (writer, index) => writer.add(slice.rows, slice.columns[index]));
      if (heldBytes < Math.max(CLUSTER_BYTES, branches.length * MIN_BASKET_BYTES)) continue;
      await writing;
      [writing, heldBytes] = [writeCluster(), 0];
      writing.catch(() => undefined); // It is awaited later, or never if the batches fail first.
    }
  }
  await writing;
  if (heldBytes > 0) await writeCluster();
  return { entries, branches };
}

/** Returns the number of entries. Slashes in the name make folders. */
export async function writeTree(file: NewFile, table: Table): Promise<number> {
  const [folder, name] = splitPath(table.name);
  const { entries, branches } = await writeBranches(file, { ...table, name });
  const tree = {
    ...TREE_DEFAULTS,
    className: 'TTree',
    fName: name,
    fTitle: '',
    fEntries: entries,
    fTotBytes: sum(branches, (branch) => branch.totalBytes),
    fZipBytes: sum(branches, (branch) => branch.storedBytes),
    fBranches: branches.map((branch) => branch.describe()),
    fLeaves: branches.map((branch) => branch.leaf),
  };
  await file.addObject(tree, folder);
  return entries;
}
