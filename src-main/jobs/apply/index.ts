// Scores files into one table.
import { appendFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { cumsum, sum } from 'd3-array';
import type { ScoringOptions } from '../../contract/apply.ts';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import type { Applied } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import type { Report } from '../../contract/progress.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { outputCountOf } from '../../contract/target.ts';
import { freeColumnName } from '../../expressions/patterns.ts';
import { type ModelFile, readModel } from '../../formats/model-file.ts';
import type { Batch, BatchColumn } from '../../io/batch.ts';
import { type TableFormat, writeTable } from '../../io/write.ts';
import { ColumnStore } from '../../store/queries.ts';
import { describeFiles, storeColumns } from '../import.ts';
import type { Scored } from './columns.ts';
import { givenSuffixes, requireNamed, scoringRecipe } from './inputs.ts';
import { applicableTo, type NamedModel, openModel, ScoringPass } from './pass.ts';
import { atEachValue } from './routing.ts';
import { tablesToScore } from './trees.ts';

interface ApplyJob extends ScoringOptions, Pick<ApplyOptions, 'paths' | 'friends' | 'explain'> {
  models: NamedModel[];
  /** A private folder, which the parent removes. */
  scratch: string;
  threads: number;
  scores: { path: string; format: TableFormat } | null;
  /** The paths are for signal, then background. */
  idFiles: { column: string; paths: string[] } | null;
}

const MAX_INT32 = 2 ** 31 - 1;

/** One line for each row. A row that fails the preselection is background. */
async function appendIds(
  paths: string[],
  { values, valid }: BatchColumn,
  { offsets, signal }: Scored,
): Promise<void> {
  const lines = ['', ''];
  for (let entry = 0, row = 0; row < signal.length; entry++) {
    const id = valid?.[entry] === 0 ? 'nan' : String(values[entry] ?? 'nan').replaceAll(/[\r\n]/g, ' ');
    for (const end = offsets?.[entry + 1] ?? row + 1; row < end; row++) lines[1 - signal[row]] += `${id}\n`;
  }
  await Promise.all(paths.map((path, side) => appendFile(path, lines[side])));
}

export async function readScoringRecipe({ path }: ModelFile): Promise<{ recipe: Recipe; cut: number }> {
  const model = await readModel(path);
  return { recipe: scoringRecipe(model), cut: model.cut };
}

export function scoringStore(folder: string, threads: number, report: Report): ColumnStore {
  return new ColumnStore(
    folder,
    {
      describeFiles: (input) => describeFiles({ ...input, keepsEmptyRows: true }, report),
      storeColumns: (input) => storeColumns(input, report),
    },
    threads,
  );
}

/** They are numbers, as a path in every row would be many times the size of the scores. A lone table needs none. */
function originColumns({ tables, columns }: ScoringPass): ColumnInfo[] {
  if (tables.length < 2) return [];
  const taken = columns.map(({ name }) => name);
  const isLong = tables.some(({ info }) => info.entries > MAX_INT32);
  return [
    { name: freeColumnName('source', taken), type: 'int32', list: false },
    { name: freeColumnName('entry', taken), type: isLong ? 'float64' : 'int32', list: false },
  ];
}

function originValues({ type }: ColumnInfo, source: number, first: number, rows: number): BatchColumn[] {
  const entries = type === 'int32' ? new Int32Array(rows) : new Float64Array(rows);
  for (let row = 0; row < rows; row++) entries[row] = first + row;
  return [{ values: new Int32Array(rows).fill(source) }, { values: entries }];
}

export async function applyModel(job: ApplyJob, report: Report): Promise<Omit<Applied, 'files'>> {
  const { scratch, idFiles } = job;
  const open = atEachValue(await Promise.all(job.models.map(openModel)), job);
  if (open.length > job.models.length && (job.explain ?? idFiles))
    throw new InputError('Shapley values and lists of IDs are for one value of the parameter at a time.');
  const store = scoringStore(join(scratch, 'data'), job.threads, report);
  const recipes = open.map(({ model }) => scoringRecipe(model));
  const tables = await tablesToScore(store.catalogue, job.paths, recipes, job);
  await requireNamed([tables], job);
  const models = open.map((model) => applicableTo(tables, model, job));
  const [{ model, recipe }] = models;
  if (job.explain && outputCountOf(model.target) > 1)
    throw new InputError(
      'Shapley values are for a model of one output, and not of several classes or quantiles.',
    );
  if (idFiles && model.target?.kind === 'values')
    throw new InputError('That model predicts a value, so it sorts no IDs into signal and background.');
  const explainer =
    job.explain &&
    (await (
      await import('./explain.ts')
    ).explainerOf(model.classifier, recipe, store, { ...job, ...job.explain }));
  const pass = new ScoringPass(
    tables,
    [{ ...models[0], explainer }, ...models.slice(1)],
    givenSuffixes(job),
    job,
  );
  const ids = idFiles ? pass.copied([idFiles.column]) : [];
  if (ids.length > 1 || ids[0]?.list)
    throw new InputError(
      `The IDs must be one column, with one value for each entry, unlike "${idFiles?.column}".`,
    );
  // Programs read a CSV's columns by their places, so there the list of sources alone says where a row came from.
  const origins = job.scores?.format === 'csv' ? [] : originColumns(pass);
  const ends = cumsum(tables, ({ info }) => info.entries);
  const total = ends[tables.length - 1];

  async function* batches(): AsyncGenerator<Batch> {
    for (const [source, { location }] of tables.entries()) {
      let entry = 0;
      for await (const { rows, columns, aside, first } of pass.batches(store, source, ids)) {
        if (idFiles) await appendIds(idFiles.paths, aside[0], first);
        report({ fraction: pass.counts.rows / total, message: `Scoring ${basename(location.path)}` });
        if (origins.length > 0) columns.push(...originValues(origins[1], source, entry, rows));
        entry += rows;
        yield { rows, columns };
      }
      pass.refuseNewSentinels();
    }
  }

  const table = { name: 'scores', columns: [...pass.columns, ...origins], batches: batches() };
  try {
    if (job.scores) await writeTable(job.scores.path, job.scores.format, table, { scratch });
    else await finished(Readable.from(table.batches).resume());
    return {
      ...pass.counts,
      skipped: sum(tables, ({ info }) => info.skipped?.count),
      target: model.target,
      explained: explainer?.summary(),
      trees: [...new Set(tables.flatMap(({ info }) => info.tree ?? []))],
      sources: tables.map(({ location, info }, at) => ({
        ...location,
        firstRow: ends[at] - info.entries,
        rows: info.entries,
      })),
      notes: [...new Set(tables.flatMap((own) => pass.notesOn(own))), ...pass.notesAfter()],
    };
  } finally {
    await store.close();
  }
}
