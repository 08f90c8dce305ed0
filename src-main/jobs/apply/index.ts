import { appendFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { sum } from 'd3-array';
import type { ApplyOptions } from '../../contract/data/calls.ts';
import type { Applied } from '../../contract/data/views.ts';
import { InputError } from '../../contract/errors.ts';
import { scoreOf } from '../../statistics/scores.ts';
import type { Report } from '../../contract/progress.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { checkInputs, scoringRecipe, tablesToScore } from './inputs.ts';
import { byModelNames, refuseNewSentinels, watchedColumns, withFileSentinels } from './sentinels.ts';
import { copiedColumns, ScoringSource } from './source.ts';
import { ColumnStore } from '../../store/queries.ts';
import { freeColumnName } from '../../expressions/patterns.ts';
import type { Batch, BatchColumn } from '../../io/batch.ts';
import { type ModelFile, readModel } from '../../formats/model-file.ts';
import { type TableFormat, writeTable } from '../../io/write.ts';
import { describeFiles, storeColumns } from '../import.ts';
import { Scorer } from './scorer.ts';

interface ApplyJob extends Omit<ApplyOptions, 'model'> {
  model: ModelFile;
  /** A private folder, which the parent removes. */
  scratch: string;
  threads: number;
  scores: { path: string; format: TableFormat } | null;
  /** The paths are for signal, then background. */
  idFiles: { column: string; paths: string[] } | null;
}

interface Scored {
  /** NaN where a row fails the preselection. */
  margins: Float64Array;
  scores: Float64Array;
  /** 1 at or above the cut. */
  signal: Int32Array;
  /** The columns of an explanation. */
  more: Float64Array[];
  counts: Pick<Applied, 'scored' | 'signal'>;
}

function classify([margins, ...more]: Float64Array[], cut: number): Scored {
  const scores = new Float64Array(margins.length);
  const signal = new Int32Array(margins.length);
  let [scored, selected] = [0, 0];
  for (let row = 0; row < margins.length; row++) {
    const score = (scores[row] = scoreOf(margins[row]));
    selected += signal[row] = +(score >= cut);
    scored += +!Number.isNaN(score);
  }
  return { margins, scores, signal, more, counts: { scored, signal: selected } };
}

interface ResultColumn extends Omit<ColumnInfo, 'list'> {
  of(scored: Scored): BatchColumn['values'];
}

function resultColumns({ raw, addRaw, threshold }: ApplyJob, hasCuts: boolean): ResultColumn[] {
  const passed = ({ margins }: Scored): Int32Array =>
    new Int32Array(margins.length).map((_, row) => Number(!Number.isNaN(margins[row])));
  const columns: ResultColumn[] = [
    { name: 'score', type: 'float64', of: (it) => (raw ? it.margins : it.scores) },
  ];
  if (addRaw) columns.push({ name: 'raw_score', type: 'float64', of: ({ margins }) => margins });
  if (hasCuts) columns.push({ name: 'passed', type: 'int32', of: passed });
  if (threshold !== null) columns.push({ name: 'signal', type: 'int32', of: ({ signal }) => signal });
  return columns;
}

const explainedColumns = (names: string[]): ResultColumn[] =>
  names.map((name, at) => ({ name, type: 'float64', of: ({ more }) => more[at] ?? new Float64Array() }));

function offsetsOf(counts: Int32Array): Uint32Array {
  const offsets = new Uint32Array(counts.length + 1);
  counts.forEach((count, entry) => (offsets[entry + 1] = offsets[entry] + count));
  return offsets;
}

/** One line for each row. A row that fails the preselection is background. */
async function appendIds(
  paths: string[],
  { values, valid }: BatchColumn,
  offsets: Uint32Array | undefined,
  signal: Int32Array,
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

export async function applyModel(job: ApplyJob, report: Report): Promise<Omit<Applied, 'files'>> {
  const { scratch, renames, idFiles, missing = [], guess = true } = job;
  const model = await readModel(job.model.path);
  const store = new ColumnStore(
    join(scratch, 'data'),
    {
      describeFiles: (input) => describeFiles({ ...input, keepsEmptyRows: true }, report),
      storeColumns: (input) => storeColumns(input, report),
    },
    job.threads,
  );
  const tables = await tablesToScore(store.catalogue, job.paths);
  const trained = scoringRecipe(model);
  checkInputs(trained, tables, renames);
  const recipe = withFileSentinels(trained, byModelNames(missing, trained, tables, renames));
  const watched = guess ? watchedColumns(recipe) : [];
  const sources = tables.map((table) => new ScoringSource(table, recipe, renames, watched));
  const kept = copiedColumns(sources, job.keep);
  const ids = idFiles ? copiedColumns(sources, [idFiles.column]) : [];
  if (ids.length > 1 || ids[0]?.list)
    throw new InputError(
      `The IDs must be one column, with one value for each entry, unlike "${idFiles?.column}".`,
    );
  const explainer =
    job.explain &&
    (await (
      await import('./explain.ts')
    ).explainerOf(model.classifier, recipe, store, { ...job, ...job.explain }));
  const results = explainer ? explainedColumns(explainer.names) : resultColumns(job, recipe.cuts.length > 0);
  const total = sum(tables, ({ info }) => info.entries);
  const counts = { rows: 0, scored: 0, signal: 0, skipped: sum(tables, ({ info }) => info.skipped?.count) };

  async function* batches(): AsyncGenerator<Batch> {
    for (const source of sources.filter(({ table }) => table.info.entries > 0)) {
      const [inputs, entries] = await source.open(store, [...kept, ...ids]);
      const scorer = new Scorer(model, inputs, source.watched, explainer?.columns);
      try {
        for await (const batch of entries) {
          const offsets =
            recipe.objects === null ? undefined : offsetsOf(batch.columns.at(-1)?.values as Int32Array);
          const scored = classify(
            await scorer.take(offsets?.[batch.rows] ?? batch.rows),
            job.threshold ?? job.model.cut ?? model.cut,
          );
          if (idFiles) await appendIds(idFiles.paths, batch.columns[kept.length], offsets, scored.signal);
          counts.rows += batch.rows;
          counts.scored += scored.counts.scored;
          counts.signal += scored.counts.signal;
          report({
            fraction: counts.rows / total,
            message: `Scoring ${basename(source.table.location.path)}`,
          });
          yield {
            rows: batch.rows,
            columns: [
              ...batch.columns.slice(0, kept.length),
              ...results.map(({ of }) => ({ values: of(scored), offsets })),
            ],
          };
        }
      } finally {
        await scorer.close();
      }
      refuseNewSentinels(recipe, scorer.extremes, source.table.location.path);
    }
  }

  const taken = [...results, ...kept].map(({ name }) => name);
  const columns = [
    ...kept.map((column) =>
      results.some(({ name }) => name === column.name)
        ? { ...column, name: freeColumnName(column.name, taken) }
        : column,
    ),
    ...results.map(({ name, type }) => ({ name, type, list: recipe.objects !== null })),
  ];
  try {
    if (job.scores)
      await writeTable(
        job.scores.path,
        job.scores.format,
        { name: 'scores', columns, batches: batches() },
        { scratch },
      );
    else await finished(Readable.from(batches()).resume());
    return {
      ...counts,
      explained: explainer?.summary(),
      trees: [...new Set(tables.flatMap(({ info }) => info.tree ?? []))],
    };
  } finally {
    await store.close();
  }
}
