// One pass over a table serves every model, under every variation.
import { InputError } from '../../contract/errors.ts';
import type { ScoringOptions } from '../../contract/apply.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Recipe } from '../../contract/recipe.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { usualSuffixes } from '../../contract/variations.ts';
import { counted, listed } from '../../contract/wording.ts';
import { freeColumnName } from '../../expressions/patterns.ts';
import { type ModelFile, readModel } from '../../formats/model-file.ts';
import type { Batch, BatchColumn } from '../../io/batch.ts';
import type { StoredTable } from '../../io/parquet/parts.ts';
import { joined } from '../../numerics/rows.ts';
import type { ColumnStore } from '../../store/queries.ts';
import { bestByIds, bestOfRuns } from './best.ts';
import { classify, explainedColumns, type ResultColumn, resultColumns, type Scored } from './columns.ts';
import { checkInputs, eventColumns, givenSuffixes, scoringRecipe } from './inputs.ts';
import { extrapolationNotes } from './routing.ts';
import { type MoreColumns, Scorer } from './scorer.ts';
import { byModelNames, refuseNewSentinels, watchedColumns, withFileSentinels } from './sentinels.ts';
import { copiedColumns, idsOf, ScoringSource } from './source.ts';

/** A model's file, and the name of its score. */
export type NamedModel = ModelFile & { name: string };

export interface OpenModel {
  model: Model;
  name: string;
  cut: number;
}

export async function openModel({ path, name, cut, points }: NamedModel): Promise<OpenModel> {
  const model = { ...(await readModel(path)), ...(points && { points }) };
  // No event of a regression counts as signal.
  return { model, name, cut: model.target?.kind === 'values' ? Infinity : (cut ?? model.cut) };
}

/** A model with the recipe for these tables. */
export interface Applicable extends OpenModel {
  recipe: Recipe;
  /** Its columns take the place of the model's own. */
  explainer?: { names: string[]; columns: MoreColumns };
}

export function applicableTo(
  tables: StoredTable[],
  open: OpenModel,
  { renames, missing }: ScoringOptions,
): Applicable {
  const trained = scoringRecipe(open.model);
  checkInputs(trained, tables, renames);
  return { ...open, recipe: withFileSentinels(trained, byModelNames(missing, trained, tables, renames)) };
}

/** Those given, and those that the table's names show. */
export function suffixesIn({ info }: StoredTable, options: ScoringOptions): string[] {
  const usual = usualSuffixes(info.columns.map(({ name }) => name)).map(({ text }) => text);
  return [...new Map([...usual, ...givenSuffixes(options)].map((it) => [it.replace(/^_/, ''), it])).values()];
}

/** One model under one variation, with a source for each table. */
interface Scoring extends Applicable {
  sources: ScoringSource[];
  results: ResultColumn[];
}

/** Consecutive entries. */
export interface ScoredBatch extends Batch {
  /** The columns that were asked for beside the output's. */
  aside: BatchColumn[];
  /** By the first model, with no variation. */
  first: Scored;
}

interface Block {
  entries: Batch;
  scored: Scored[];
}

export class ScoringPass {
  /** The copied columns, then the new ones. */
  readonly columns: ColumnInfo[];
  readonly added: ColumnInfo[];
  /** By the first model, over the rows so far. */
  readonly counts = { rows: 0, scored: 0, signal: 0 };
  readonly #scorings: Scoring[];
  readonly #kept: ColumnInfo[];
  #outside = 0;
  #lastRead: { table: StoredTable; scorers: Scorer[] } | undefined;

  /** A suffix gives a score only where it shifts one of the model's inputs. */
  constructor(
    readonly tables: StoredTable[],
    models: Applicable[],
    suffixes: string[],
    private readonly options: ScoringOptions,
  ) {
    this.#scorings = models.flatMap((applicable) => {
      const { recipe, name, explainer } = applicable;
      const watched = options.guess ? watchedColumns(recipe) : [];
      return [null, ...suffixes].flatMap((suffix) => {
        const sources = tables.map(
          (table) => new ScoringSource(table, recipe, options.renames, watched, suffix),
        );
        if (suffix !== null && !sources.some(({ isShifted }) => isShifted)) return [];
        const results = explainer
          ? explainedColumns(explainer.names)
          : resultColumns(options, name, suffix, recipe.cuts.length > 0, applicable.model);
        return { ...applicable, sources, results };
      });
    });
    this.added = this.#scorings.flatMap(({ results, recipe }) =>
      results.map(({ name, type }) => ({ name, type, list: recipe.objects !== null })),
    );
    const names = this.added.map(({ name }) => name);
    const repeated = names.find((name, at) => names.indexOf(name) < at);
    if (repeated) throw new InputError(`Two columns would be called "${repeated}". Name a model otherwise.`);
    this.#kept = this.copied(options.keep);
    const taken = [...names, ...this.#kept.map(({ name }) => name)];
    this.columns = [
      ...this.#kept.map((it) =>
        names.includes(it.name) ? { ...it, name: freeColumnName(it.name, taken) } : it,
      ),
      ...this.added,
    ];
  }

  copied(patterns: readonly string[]): ColumnInfo[] {
    return copiedColumns(this.#scorings[0].sources, patterns);
  }

  notesOn(table: StoredTable): string[] {
    const ids = this.#eventColumns(table);
    return [
      ...(ids.length > 0 ? [`Events are told apart by ${listed(ids)}.`] : []),
      ...extrapolationNotes(this.#scorings[0].model, this.options),
    ];
  }

  /** What only the rows could show. */
  notesAfter(): string[] {
    const count = this.#outside;
    return count > 0
      ? [`In none of the model's categories, and so with its score for those: ${counted(count, 'row')}.`]
      : [];
  }

  /** The columns by which a table's rows make events. None unless best candidates are wanted among its entries. */
  #eventColumns(table: StoredTable): string[] {
    const { bestPerEvent, event, renames } = this.options;
    const flat = this.#scorings.find(({ recipe }) => recipe.objects === null);
    return bestPerEvent && flat ? eventColumns(table, flat.model.recipe, renames, event) : [];
  }

  /** `refuseNewSentinels` must follow it. */
  async *batches(store: ColumnStore, at: number, aside: ColumnInfo[] = []): AsyncGenerator<ScoredBatch> {
    if (this.tables[at].info.entries === 0) return;
    const [kept, ids] = [this.#kept.length, this.#eventColumns(this.tables[at])];
    const blocks = this.#blocks(store, at, [...this.#kept, ...aside], ids);
    for await (const { entries, scored } of ids.length > 0 ? withBestRows(blocks, ids) : blocks) {
      const [first] = scored;
      this.counts.rows += entries.rows;
      this.counts.scored += first.counts.scored;
      this.counts.signal += first.counts.signal;
      const results = this.#scorings.flatMap(({ results: own }, index) =>
        own.map(({ of }) => ({ values: of(scored[index]), offsets: scored[index].offsets })),
      );
      yield {
        rows: entries.rows,
        columns: [...entries.columns.slice(0, kept), ...results],
        aside: entries.columns.slice(kept, kept + aside.length),
        first,
      };
    }
  }

  /** Of the table that was read last, as only all its rows can show one. */
  refuseNewSentinels(): void {
    const { table, scorers = [] } = this.#lastRead ?? {};
    for (const [index, { extremes }] of scorers.entries())
      refuseNewSentinels(this.#scorings[index].recipe, extremes, String(table?.location.path));
  }

  async *#blocks(store: ColumnStore, at: number, copied: ColumnInfo[], ids: string[]): AsyncGenerator<Block> {
    const sources = this.#scorings.map((scoring) => scoring.sources[at]);
    const { entries, rows } = await ScoringSource.open(store, sources, copied, ids);
    const scorers = this.#scorings.map(
      ({ model, explainer }, index) =>
        new Scorer(model, rows[index].inputs, sources[index].watched, explainer?.columns),
    );
    this.#lastRead = { table: this.tables[at], scorers };
    try {
      for await (const batch of entries) {
        const scored: Scored[] = [];
        for (const [index, { cut }] of this.#scorings.entries()) {
          const offsets = await rows[index].objects?.offsets(batch.rows);
          const margins = await scorers[index].take(offsets?.[batch.rows] ?? batch.rows);
          const own = classify(margins, this.options.threshold ?? cut);
          const best = offsets && this.options.bestPerEvent ? bestOfRuns(own.margins, offsets) : undefined;
          scored.push({ ...own, offsets, best });
        }
        yield { entries: batch, scored };
      }
    } finally {
      this.#outside += scorers[0].outside;
      await Promise.all([...scorers, ...rows.map(({ objects }) => objects)].map((it) => it?.close()));
    }
  }
}

/** An event's candidates may lie anywhere in a table, so all its blocks are held. The IDs are their last columns. */
async function* withBestRows(stream: AsyncIterable<Block>, names: string[]): AsyncGenerator<Block> {
  const blocks: Block[] = [];
  for await (const block of stream) blocks.push(block);
  const ids = names.map((_, id) =>
    joined(
      BigInt64Array,
      blocks.map(({ entries }) => idsOf(entries.columns[entries.columns.length - names.length + id])),
    ),
  );
  const markBest = bestByIds(names, ids);
  for (const [index, { offsets }] of blocks[0].scored.entries()) {
    if (offsets) continue;
    const pieces = blocks.map(({ scored }) => scored[index]);
    const marks = markBest(
      joined(
        Float64Array,
        pieces.map(({ margins }) => margins),
      ),
    );
    let start = 0;
    for (const piece of pieces) piece.best = marks.subarray(start, (start += piece.margins.length));
  }
  yield* blocks;
}
