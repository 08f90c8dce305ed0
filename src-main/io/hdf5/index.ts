import { stat } from 'node:fs/promises';
import { sum } from 'd3-array';
import { InputError } from '../../contract/errors.ts';
import { type Report, stageOf, stagesAtOnce } from '../../contract/progress.ts';
import type { UnreadableColumn } from '../../contract/sources.ts';
import { mapAtOnce } from '../../numerics/slices.ts';
import type { Importer } from '../batch.ts';
import { checkColumnCount, checkExpansion, checkTableCount } from '../limits.ts';
import { product } from '../numpy/header.ts';
import { type NamedArray, tablesOf } from '../numpy/index.ts';
import type { TableParts } from '../parquet/parts.ts';
import { Refusal } from '../refusal.ts';
import { importDataset } from './dataset.ts';
import { Dataset, type File, Group } from './library.ts';
import { withFile } from './open.ts';
import { importFrame, pandasType } from './pandas.ts';

/** One is written while another is unpacked. */
const DATASETS_AT_ONCE = 3;

interface Folder {
  group: Group;
  datasets: Dataset[];
}

/** The groups that hold datasets. Those within a frame's, and PyTables's indices, hold no events. */
function foldersOf(file: File): Folder[] {
  const folders = new Map<string, Folder>([['', { group: file, datasets: [] }]]);
  const frames = new Set<Folder>();
  for (const path of file.paths()) {
    const parent = folders.get(path.slice(0, Math.max(0, path.lastIndexOf('/'))));
    if (!parent || /(^|\/)_i_/.test(path)) continue;
    const found = file.get(path);
    if (found instanceof Dataset) parent.datasets.push(found);
    if (!(found instanceof Group) || frames.has(parent)) continue;
    const folder = { group: found, datasets: [] };
    folders.set(path, folder);
    if (pandasType(found)) frames.add(folder);
  }
  return [...folders.values()].filter(({ datasets }) => datasets.length > 0);
}

/** A group's datasets go together as the arrays of an .npz archive do. Its only table takes its name. */
async function importGroup(
  { group, datasets }: Folder,
  folder: string,
  report: Report,
): Promise<TableParts[]> {
  const type = pandasType(group);
  if (type === 'frame' || type === 'frame_table') return [await importFrame(group, folder, report)];
  if (type) throw new Refusal(`it holds a ${type} of pandas. Save a DataFrame`);
  checkColumnCount(datasets.length);
  const arrays: NamedArray[] = [];
  const unreadable: UnreadableColumn[] = [];
  const nextStage = stagesAtOnce(report, datasets.length);
  const imported = await mapAtOnce(datasets, DATASETS_AT_ONCE, (dataset) =>
    importDataset(dataset, folder, nextStage()),
  );
  for (const [index, { path }] of datasets.entries()) {
    const [name, array] = [path.slice(path.lastIndexOf('/') + 1), imported[index]];
    if (typeof array === 'string') unreadable.push({ name, reason: array });
    else arrays.push({ ...array, name });
  }
  if (arrays.length === 0) throw new Refusal(unreadable[0].reason);
  const [tables, path] = [tablesOf(arrays, unreadable), group.path.slice(1)];
  for (const { info } of path ? tables : []) info.tree = tables.length > 1 ? `${path}/${info.tree}` : path;
  return tables;
}

async function importFile(file: File, bytes: number, folder: string, report: Report): Promise<TableParts[]> {
  const folders = foldersOf(file);
  checkTableCount(folders.length);
  const datasets = folders.flatMap((own) => own.datasets);
  checkExpansion(
    bytes,
    sum(datasets, ({ metadata }) => metadata.size * product(metadata.shape ?? [])),
  );
  const tables: TableParts[] = [];
  const unreadable: UnreadableColumn[] = [];
  for (const [index, own] of folders.entries()) {
    try {
      tables.push(...(await importGroup(own, folder, stageOf(report, index, folders.length))));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      unreadable.push({ name: own.group.path, reason: error.message });
    }
  }
  if (tables.length === 0) throw new Refusal(unreadable[0]?.reason ?? 'it holds no datasets');
  checkTableCount(tables.length);
  for (const { info } of tables) info.unreadable.push(...unreadable);
  return tables;
}

export const importHdf5: Importer = async (path, folder, report) => {
  const { size } = await stat(path);
  try {
    return await withFile(path, (file) => importFile(file, size, folder, report));
  } catch (error) {
    if (error instanceof Refusal || error instanceof InputError) throw error;
    throw new Refusal('this HDF5 file is cut short, damaged or still being written. Copy it again');
  }
};
