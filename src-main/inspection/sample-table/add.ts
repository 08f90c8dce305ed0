// Makes samples of a table's rows. Each refusal names its row and column.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type Sample, sampleSchema, type Source, summedExpression } from '../../contract/analysis.ts';
import { InputError } from '../../contract/errors.ts';
import type { SampleTable } from '../../contract/sample-table.ts';
import { type Location, placeOf } from '../../contract/sources.ts';
import { listed } from '../../contract/wording.ts';
import { findFiles } from '../../io/files/find.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { checkGeneratedSum, requireInSample } from '../../selection/check.ts';
import { befriend } from '../../store/friends.ts';
import { namedColumns } from '../../store/named-columns.ts';
import type { Draft } from '../guesses/draft.ts';
import { finishAdding } from '../guesses/samples.ts';
import { chooseTables, type Wanted } from '../guesses/trees.ts';
import { refuseIdleConstants } from './idle-constants.ts';
import { type SampleRow, sampleRows } from './rows.ts';

async function inCell<T>(row: SampleRow, column: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? row.refusal(column, error.message) : error;
  }
}

/** Semicolons part a cell's FILE arguments. So do commas and spaces, unless they are in the name of a file. */
async function argumentsOf(cell: string, folder: string): Promise<string[]> {
  const pathsOf = (text: string, separator: RegExp): string[] =>
    text
      .split(separator)
      .map((piece) => piece.trim())
      .filter(Boolean)
      .map((piece) => resolve(folder, piece.replace(/^~(?=[/\\])/, homedir)));
  const exists = (path: string): Promise<boolean> => findFiles(path).then(Boolean, () => false);
  const found = cell.split(/[;\n]/).map(async (piece) => {
    const [whole, parts] = [pathsOf(piece, /;/), pathsOf(piece, /[\s,](?![^{]*\})/)];
    return parts.length > 1 && !(await exists(whole[0])) && (await exists(parts[0])) ? parts : whole;
  });
  return (await Promise.all(found)).flat();
}

/** For each row, the tables of each of its arguments. One child describes all the files. */
async function openRows({ events }: Draft, rows: SampleRow[], folder: string): Promise<StoredTable[][][]> {
  const expand = (paths: string[]): Promise<StoredTable[][]> =>
    events.store.catalogue.expand(paths, events.work.signal);
  const paths = await Promise.all(rows.map(({ files }) => argumentsOf(files, folder)));
  try {
    const found = await expand(paths.flat());
    return paths.map(({ length }) => found.splice(0, length));
  } catch (error) {
    if (error instanceof InputError)
      for (const [index, row] of rows.entries()) await inCell(row, 'files', () => expand(paths[index]));
    throw error;
  }
}

async function withOwnFriends(
  { events }: Draft,
  sources: Source[],
  row: SampleRow,
  folder: string,
): Promise<Source[]> {
  const alone = sources.map(({ path, tree, number }) => ({ path, tree, number }));
  return befriend(events.store.catalogue, alone, await argumentsOf(row.friends, folder), events.work.signal);
}

/** Samples may share a file only to take different events from it. */
function refuseDoubleCounting(row: SampleRow, { sources, cut }: Sample, others: Map<string, string>): void {
  for (const source of sources) {
    const other = others.get(JSON.stringify([placeOf(source), cut]));
    if (other === undefined) continue;
    throw row.refusal(
      'files',
      `${placeOf(source)} is in the sample "${other}" too, so its events would count twice. Take it out of one, or give each its own cut.`,
    );
  }
}

/** Data that give both classes have two rows, whose events must be the same for their weights to add up. */
function refuseUnlikeTwins(rows: SampleRow[], samples: Sample[]): void {
  const cellsOf = ({ files, friends, sample: { cut, weight } }: SampleRow): Record<string, unknown> => ({
    files,
    friends,
    cut,
    weight,
  });
  const rowsOf = (isWanted: (source: Source) => boolean): SampleRow[] =>
    rows.filter((row) =>
      samples.some(({ name, sources }) => name === row.sample.name && sources.some(isWanted)),
    );
  for (const twin of rowsOf(({ twinOf }) => twinOf !== undefined)) {
    const numbers = samples
      .find(({ name }) => name === twin.sample.name)
      ?.sources.map(({ twinOf }) => twinOf);
    for (const other of rowsOf(({ number }) => numbers?.includes(number) ?? false)) {
      const column = Object.keys(cellsOf(twin)).find((key) => cellsOf(twin)[key] !== cellsOf(other)[key]);
      if (column)
        throw twin.refusal(column, `These are the data of row ${other.number} again, so give both the same.`);
    }
  }
}

/**
 * Adds the table's samples, or with `replaces` puts them in the place of all others. A file that was open keeps its
 * number, and so its split. The samples are unscaled until `scaleRows`.
 */
export async function addTable(
  draft: Draft,
  table: SampleTable,
  { replaces = false, variations }: { replaces?: boolean } & Pick<Wanted, 'variations'> = {},
): Promise<SampleRow[]> {
  const rows = sampleRows(table);
  draft.events.store.warm();
  const earlier = replaces ? draft.analysis.samples : [];
  const formerOf = ({ was, sample }: SampleRow): Sample | undefined =>
    earlier.find(({ name }) => name === (was ?? sample).name);
  const isSettled = (row: SampleRow): boolean =>
    row.was?.files === row.files && row.was.folder === table.folder && formerOf(row) !== undefined;
  const fresh = rows.filter((row) => !isSettled(row));
  const found = await openRows(draft, fresh, table.folder);

  const kept = new Set(rows.filter(isSettled).flatMap((row) => formerOf(row)?.sources ?? []));
  const spare = earlier.flatMap(({ sources }) => sources).filter((source) => !kept.has(source));
  let { nextSourceNumber } = draft.analysis;
  const sourceAt = (location: Location): Source => {
    const at = spare.findIndex(({ path, tree }) => path === location.path && tree === location.tree);
    return at < 0 ? { ...location, number: nextSourceNumber++ } : spare.splice(at, 1)[0];
  };

  const samples: Sample[] = [];
  const owners = new Map<string, string>();
  const inUse = new Set<string | null>();
  const add = (sample: Sample): void => {
    samples.push(sample);
    for (const source of sample.sources) {
      owners.set(JSON.stringify([placeOf(source), sample.cut]), sample.name);
      inUse.add(source.tree);
    }
  };
  if (!replaces) draft.analysis.samples.forEach(add);
  for (const row of rows) {
    const { name, role } = row.sample;
    if (samples.some((other) => other.name === name))
      throw row.refusal('name', `There is a sample "${name}" already.`);
    const former = formerOf(row);
    const own = await inCell(row, 'files', () => {
      if (former && isSettled(row)) return former.sources;
      const wanted = { role, variations: variations ?? draft.analysis.variations };
      const tables = chooseTables(found[fresh.indexOf(row)], wanted, [...inUse]).flat(2);
      if (tables.length === 0) throw new InputError('It names no file.');
      return [...new Set(tables)].map(({ location }) => sourceAt(location));
    });
    const keepsFriends = isSettled(row) && row.was?.friends === row.friends;
    const sources = keepsFriends
      ? own
      : await inCell(row, 'friends', () => withOwnFriends(draft, own, row, table.folder));
    const scale = role === 'data' && former?.role === 'data' ? former.scale : undefined;
    const sample = sampleSchema.parse({ ...former, ...row.sample, sources, scale });
    if (!sample.fromData) refuseDoubleCounting(row, sample, owners);
    add(sample);
  }
  refuseUnlikeTwins(rows, samples);
  draft.edit({ samples, nextSourceNumber });
  const opened = fresh.map(({ sample }) => sample.name);
  finishAdding(draft, opened);
  return rows;
}

const indexOf = ({ analysis }: Draft, row: SampleRow): number =>
  analysis.samples.findIndex(({ name }) => name === row.sample.name);

/** Checks the rows' constants, weights and cuts, once the analysis has the formulas and names that they may use. */
export async function checkRows(draft: Draft, rows: SampleRow[]): Promise<void> {
  const { events, analysis } = draft;
  for (const row of rows) {
    const { constants = [], weight, cut } = row.sample;
    const sample = indexOf(draft, row);
    for (const { table } of events.sources.filter(
      (source) => source.sample === sample && constants.length > 0,
    )) {
      const columns = namedColumns(table.info.columns, analysis.renames);
      const taken = constants.find(({ name }) => columns.has(name));
      if (taken)
        throw row.refusal(
          taken.name,
          `${table.location.path} has such a column too. Give this one another title.`,
        );
    }
    for (const [column, text] of [
      ['weight', weight],
      ['cut', cut],
    ] as const) {
      if (!text) continue;
      await inCell(row, column, () => {
        events.sql()[column](text);
        requireInSample(events, sample, text);
      });
    }
  }
}

/** Gives the samples their scales. That comes after the weights are guessed, as the sum to divide by depends on them. */
export async function scaleRows(draft: Draft, all: SampleRow[]): Promise<void> {
  refuseIdleConstants(draft.events, all);
  const rows = all.filter(({ sample }) => sample.role !== 'data');
  const scales = new Map(rows.map(({ sample }) => [sample.name, sample.scale]));
  draft.editSamples(({ name, scale }) => ({ scale: scales.get(name) ?? scale }));
  await draft.events.readTotals();
  for (const row of rows) {
    const { name, scale } = row.sample;
    const summed = summedExpression(scale);
    if (summed !== null && /^[\p{L} ]+$/u.test(summed) && !draft.events.schema.columns.has(summed))
      throw row.refusal('sum_of_weights', `"${summed}" is not a number, TREE:BRANCH or HISTOGRAM:BIN.`);
    await inCell(row, 'sum_of_weights', () => {
      checkGeneratedSum(draft.events, indexOf(draft, row));
      if (summed !== null && !row.was) requireInSample(draft.events, indexOf(draft, row), summed);
    });
    if (scale.kind === 'factor' && scale.factor !== 1) scales.delete(name);
  }
  const unscaled = [...scales].filter(([, { kind }]) => kind === 'factor').map(([name]) => name);
  if (unscaled.length > 0 && unscaled.length < scales.size)
    draft.say(`Not scaled, for lack of a cross-section: ${listed(unscaled)}.`, 'scale', unscaled);
}
