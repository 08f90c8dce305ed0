import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Report, stageOf } from '../../../contract/progress.ts';
import type { UnreadableColumn } from '../../../contract/sources.ts';
import type { TableParts } from '../../store/parts.ts';
import { checkColumnCount, unreadableFile } from '../limits.ts';
import { uniqueNames } from '../names.ts';
import type { Importer } from '../reader.ts';
import type { ZipMember } from '../zip-archive.ts';
import { importArray, type ImportedArray } from './array.ts';

type NamedArray = ImportedArray & { name: string };

export const importNpy: Importer = async (path, folder, report) => {
  const array = await importArray(path, path, folder, report);
  if (typeof array === 'string') throw unreadableFile(path, array);
  return [{ info: array.info, parts: array.parts }];
};

/** Puts arrays of one length side by side. A vector's column takes the array's name. */
function sideBySide(arrays: NamedArray[], unreadable: UnreadableColumn[]): TableParts {
  const names = uniqueNames(
    arrays.flatMap(({ name, isVector, info }) =>
      isVector ? name : info.columns.map((column) => column.name),
    ),
  );
  let next = 0;
  const parts = arrays.map(({ parts: [part] }) => ({
    ...part,
    columns: part.columns.map((column) => ({ ...column, name: names[next++] })),
  }));
  const [{ name: tree, info }] = arrays;
  const columns = arrays
    .flatMap(({ info }) => info.columns)
    .map((column, index) => ({ ...column, name: names[index] }));
  return {
    info: { tree, entries: info.entries, columns, unreadable: [...info.unreadable, ...unreadable] },
    parts,
  };
}

/** `y_train` goes with `X_train` and not with `X_test`, even where all are of one length. */
function belongsTo(vector: NamedArray, matrix: NamedArray, matrices: NamedArray[]): boolean {
  const words = ({ name }: NamedArray): string[] => name.toLowerCase().split(/[^a-z\d]+/);
  const shared = (other: NamedArray): number =>
    words(other).filter((word) => words(vector).includes(word)).length;
  const candidates = matrices.filter(({ info }) => info.entries === vector.info.entries);
  return candidates.includes(matrix) && candidates.every((other) => shared(other) <= shared(matrix));
}

/** Each matrix is a table, joined by the vectors of its length. Other vectors form a table for each length. */
function assemble(arrays: NamedArray[], unreadable: UnreadableColumn[]): TableParts[] {
  const matrices = arrays.filter(({ isVector }) => !isVector);
  const vectors = arrays.filter(({ isVector }) => isVector);
  const groups = matrices.map((matrix) => [
    matrix,
    ...vectors.filter((each) => belongsTo(each, matrix, matrices)),
  ]);
  for (const entries of new Set(vectors.map(({ info }) => info.entries))) {
    if (matrices.some(({ info }) => info.entries === entries)) continue;
    groups.push(vectors.filter(({ info }) => info.entries === entries));
  }
  // Beside a real table, a lone vector is a note, such as the features' names.
  const isNote = (group: NamedArray[]): boolean => group.length === 1 && group[0].isVector;
  const notes = groups.every(isNote) ? [] : groups.filter(isNote);
  const left = notes.map(([{ name, info }]) => ({
    name,
    reason: `its length, ${info.entries}, is not that of any other array`,
  }));
  return groups
    .filter((group) => !notes.includes(group))
    .map((group) => sideBySide(group, [...unreadable, ...left]));
}

export async function importNpz(
  path: string,
  members: ZipMember[],
  folder: string,
  report: Report,
): Promise<TableParts[]> {
  checkColumnCount(path, members.length);
  const arrays: NamedArray[] = [];
  const unreadable: UnreadableColumn[] = [];
  // An array stored by column cannot be read as a stream of rows, so each is unpacked first.
  const unpacked = join(folder, 'unpacked.npy');
  for (const [index, member] of members.entries()) {
    const name = member.name.replace(/\.npy$/, '');
    await writeFile(unpacked, member.chunks());
    const array = await importArray(
      unpacked,
      `${path}:${name}`,
      folder,
      stageOf(report, index, members.length),
    );
    await rm(unpacked);
    if (typeof array === 'string') unreadable.push({ name, reason: array.replace(/\.$/, '') });
    else arrays.push({ ...array, name });
  }
  if (arrays.length === 0) throw unreadableFile(`${path}:${unreadable[0].name}`, `${unreadable[0].reason}.`);
  return assemble(arrays, unreadable);
}
