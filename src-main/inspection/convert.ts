import { InputError } from '../contract/errors.ts';
import { appliedReweighting } from '../contract/runs/reweight.ts';
import type { ColumnInfo } from '../contract/sources.ts';
import { columnsOf } from '../expressions/names.ts';
import type { Events } from '../selection/events.ts';
import { groupAt } from '../selection/labels.ts';
import type { Scanned } from '../store/column-source.ts';
import { isInteger } from '../store/schema.ts';
import { type Selection, selectionOf } from '../selection/selection.ts';
import { checkNotEmpty } from '../selection/usable.ts';
import { sampleWeights, treeWeight } from '../selection/weights.ts';
import { withoutOtherLists } from './edits/lists.ts';
import { freeColumnName, matchColumns } from '../expressions/patterns.ts';
import { sqlType } from '../expressions/sql.ts';
import type { Batch, BatchColumn, Table } from '../io/batch.ts';
import { columnStatistics } from './views/statistics.ts';

/** Unlabelled rows do not get -1, which would read as background. */
const LABEL_OF_GROUP = { signal: 1, background: 0, unlabelled: -999 };

interface Extra extends Omit<ColumnInfo, 'list'> {
  values(batch: Scanned): BatchColumn;
}

/** These hold what the analysis knows of a row that its columns would no longer tell once the samples are in one file. */
function extraColumns(events: Events, selection: Selection): Extra[] {
  const { weights, badWeights, scales } = selection;
  const { samples } = events.analysis;
  const sample: Extra = {
    name: 'sample',
    type: 'text',
    values: ({ rows, source }) => ({ values: new Array<string>(rows).fill(samples[source.sample].name) }),
  };
  const label: Extra = {
    name: 'label',
    type: 'int32',
    values: ({ indices }) => ({
      values: new Int32Array(indices).map((row) => LABEL_OF_GROUP[groupAt(selection, row)]),
    }),
  };
  const weight: Extra = {
    name: 'total_weight',
    type: 'float64',
    values: ({ indices }) => ({
      values: Float64Array.from(indices, (row) => (badWeights?.[row] ? NaN : weights[row])),
    }),
  };
  const hasOwnWeights =
    selection.unmixing !== undefined ||
    appliedReweighting(events.analysis) !== null ||
    scales.some((scale) => scale !== 1) ||
    events.sources.some((source) => treeWeight(events, source) !== 1) ||
    new Set(sampleWeights(events)).size > 1;
  return [
    ...(samples.length > 1 ? [sample] : []),
    ...(samples.some(({ role }) => role === 'signal' || role === 'background') ? [label] : []),
    ...(hasOwnWeights ? [weight] : []),
  ];
}

/** Gives the selected rows, with every column, or else those that the patterns match and those that have a role.
 * Where only floats can be missing, as in ROOT, whole numbers with gaps become floats. */
export async function convertedTable(
  events: Events,
  { columns: patterns, ignored = [] }: { columns?: string[]; ignored?: string[] },
  onlyFloatsMiss: boolean,
): Promise<Table> {
  const selection = await selectionOf(events);
  await checkNotEmpty(events, selection);
  if (selection.unmixing?.problem) throw new InputError(selection.unmixing.problem);
  const rows = await selection.rows('all');
  const all = [...events.schema.columns.keys()];
  const { label, eventId, spectators, weight } = events.analysis;
  const withRoles = [
    ...(label ? [label.column] : []),
    ...eventId,
    ...spectators,
    ...events.analysis.rivals,
    ...(weight === null ? [] : columnsOf(weight)),
  ];
  const wanted = patterns
    ? matchColumns([...patterns, ...withRoles], all)
    : await withoutOtherLists(events, all);
  const unwanted = new Set(matchColumns(ignored, all));
  const names = wanted.filter((name) => !unwanted.has(name));
  if (names.length === 0) throw new InputError('There are no columns left to write.');
  const whole = names.filter((name) => isInteger(events.column(name)) || events.column(name).type === 'bool');
  const gaps = onlyFloatsMiss ? await columnStatistics(events, whole, []) : [];
  const widened = new Set(gaps.filter(({ missing }) => missing > 0).map(({ name }) => name));
  const columns = names.map((name): ColumnInfo => {
    const { type, list } = events.column(name);
    return { name, type: widened.has(name) ? 'float64' : type, list };
  });
  const extras = extraColumns(events, selection);

  async function* batches(): AsyncGenerator<Batch> {
    let done = 0;
    const scan = events.scan(
      (sql) => columns.map((column) => `(${events.operand(sql, column.name).sql})::${sqlType(column)}`),
      rows,
    );
    for await (const batch of scan) {
      yield { rows: batch.rows, columns: [...batch.columns, ...extras.map(({ values }) => values(batch))] };
      events.work.report?.({ fraction: (done += batch.rows) / rows.length, message: 'Writing' });
    }
  }
  return {
    name: 'events',
    columns: [
      ...columns,
      ...extras.map(({ name, type }) => ({ name: freeColumnName(name, names), type, list: false })),
    ],
    batches: batches(),
  };
}
