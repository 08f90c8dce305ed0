// Test vectors of the file's own columns, made up from the model's ranges, with the answers of the SQL that `apply` runs.
import { range, sum, transpose } from 'd3-array';
import type { Model } from '../../../contract/model/file.ts';
import { outputCountOf } from '../../../contract/target.ts';
import { parseExpression } from '../../../expressions/parse.ts';
import { sentinelsOf } from '../../../expressions/recipe.ts';
import { quoteText, sqlType } from '../../../expressions/sql.ts';
import { numberIn, partsOf } from '../../../expressions/syntax.ts';
import { tokenize } from '../../../expressions/tokens.ts';
import { memoryColumn, memoryFrame, NO_EVENT_ID } from '../../../frames/frame.ts';
import type { Database } from '../../../io/duckdb/database.ts';
import { storedName } from '../../../io/parquet/parts.ts';
import { asFeature } from '../../../kernels/stored.ts';
import { outputs } from '../../../models/score.ts';
import { floatText } from '../../../numerics/float32.ts';
import { type Random, randomStream } from '../../../numerics/random.ts';
import { allRows, filterRows } from '../../../numerics/rows.ts';
import { eventNumberSql } from '../../../selection/identity.ts';
import type { RecipeSql } from '../../../store/recipe-sql.ts';
import { isInteger } from '../../../store/schema.ts';
import { quoted } from '../inputs.ts';
import { pick } from '../vectors.ts';
import { type Computation, expressionsOf, type Input, recipeSql } from './computation.ts';

const EVENTS = 100;
/** Events are bred to pass the preselection for at most this many generations. */
const MAX_GENERATIONS = 20;
const MAX_ELEMENTS = 5;

export type Cell = number | bigint | string | Cell[];
/** A cell for each input. */
export type Event = Cell[];

export interface ColumnVectors {
  events: Event[];
  /** These two have a value for each row, which is an object if the model scores those. */
  features: Float32Array[];
  /** NaN where the preselection fails. */
  outputs: Float64Array[];
}

function jsonOf(cell: Cell): string {
  if (Array.isArray(cell)) return `[${cell.map(jsonOf).join(', ')}]`;
  if (typeof cell === 'string') return quoted(cell);
  return Number.isNaN(cell) ? 'null' : String(cell).replace('Infinity', '1e999');
}

/** Makes up values for a column: in its range, at the numbers and texts that the expressions name, and missing. */
function cellMaker({ recipe }: Computation, input: Input, random: Random): () => Cell {
  const parts = expressionsOf(recipe).flatMap((text) => partsOf(parseExpression(text)));
  const beside = parts
    .filter(({ operands }) => operands.some((it) => it.kind === 'column' && it.name === input.name))
    .flatMap(({ operands }) => operands);
  const texts = beside.flatMap((it) =>
    it.kind === 'literal' && typeof it.value === 'string' ? it.value : [],
  );
  const { low = -3, high = 3 } = recipe.ranges.find(({ column }) => column === input.name) ?? {};
  const special = [...beside.flatMap((it) => numberIn(it) ?? []), ...sentinelsOf(recipe, input.name)];
  const isWhole = isInteger(input) || input.type === 'bool' || input.name === recipe.eventId;

  const one = (): Cell => {
    if (input.type === 'text') return pick([...texts, ...texts, 'never seen', ''], random);
    const chance = random();
    if (chance < 0.03 && !isWhole) return NaN;
    // Most spectra fall, so half of the values crowd the low end.
    const ordinary = low + (high - low) * random() ** (random() < 0.5 ? 1 : 6);
    const value = chance < 0.2 && special.length > 0 ? pick(special, random) : ordinary;
    if (!isWhole) return input.type === 'float32' ? Math.fround(value) : value;
    const [least, most] = { bool: [0, 1], int32: [-2e9, 2e9], uint64: [0, 9e18] }[input.type as string] ?? [
      -9e18, 9e18,
    ];
    const whole = Math.round(Math.min(Math.max(value, least), most));
    if (input.passedAs === 'double') return whole;
    // Some are beyond what a double holds, as that is easily mishandled.
    return chance > 0.8 ? 2n ** 60n + BigInt(Math.floor(1000 * random())) : BigInt(whole);
  };
  return input.list ? () => range(Math.floor((MAX_ELEMENTS + 1) * random())).map(one) : one;
}

/** The conditions that a cut joins with `&&`. */
function conditionsOf(cut: string): string[] {
  const whole = parseExpression(cut);
  if (whole.kind !== 'logic' || whole.operator !== '&&') return [cut];
  const conditions = [];
  let [depth, from] = [0, 0];
  for (const { kind, text, start, end } of tokenize(cut)) {
    depth += Number(text === '(' || text === '[') - Number(text === ')' || text === ']');
    if (depth > 0 || (text !== '&&' && kind !== 'end')) continue;
    conditions.push(cut.slice(from, start));
    from = end;
  }
  return conditions;
}

/** Runs a recipe's SQL on events in memory. */
function rowsOf<Row>(
  database: Database,
  { recipe, inputs }: Computation,
  events: Event[],
  select: (sql: RecipeSql) => string[],
): Promise<Row[]> {
  const sql = recipeSql(recipe, inputs);
  const values = select(sql);
  const columns = sql.inputs.map((column, index) => {
    const at = inputs.findIndex(({ name }) => name === column.name);
    const cells = JSON.stringify(
      events.map((event) => event[at]),
      (_, cell) => (Array.isArray(cell) ? cell : Number.isNaN(cell) ? null : String(cell)),
    );
    const texts = `from_json(${quoteText(cells)}, '${column.list ? '[["VARCHAR"]]' : '["VARCHAR"]'}')`;
    return `, unnest(${texts})::${sqlType(column)} AS ${storedName(index)}`;
  });
  return database.rows(
    sql.select(values, `(SELECT unnest(range(${events.length})) AS entry${columns.join('')})`),
  );
}

/** Made-up events seldom pass a long preselection, so those that meet most of its conditions are bred until they do. */
async function bred(
  database: Database,
  computation: Computation,
  makers: (() => Cell)[],
  random: Random,
): Promise<Event[]> {
  const conditions = computation.recipe.cuts.flatMap(conditionsOf);
  let events = range(EVENTS).map(() => makers.map((make) => make()));
  for (let generation = 0; generation < MAX_GENERATIONS && conditions.length > 0; generation++) {
    const met = await rowsOf<boolean[]>(
      database,
      { ...computation, recipe: { ...computation.recipe, objects: null } },
      events,
      (sql) => conditions.map((condition) => sql.cut(condition)),
    );
    const counts = met.map((row) => sum(row, Number));
    const fittest = range(EVENTS)
      .sort((a, b) => counts[b] - counts[a])
      .slice(0, EVENTS / 2);
    if (counts[fittest[fittest.length - 1]] === conditions.length) break;
    const parents = fittest.map((row) => events[row]);
    const child = (parent: Event): Event => {
      const other = pick(parents, random);
      return makers.map((make, at) => (random() < 0.15 ? make() : pick([parent, other], random)[at]));
    };
    events = [...parents, ...parents.map(child)];
  }
  return events;
}

/** The features and margins that `apply` gives these events. */
export async function answersFor(
  database: Database,
  { classifier, target }: Model,
  computation: Computation,
  events: Event[],
): Promise<ColumnVectors> {
  const { features: names, cuts, eventId } = computation.recipe;
  const rows = await rowsOf<[boolean, bigint, ...(number | null)[]]>(database, computation, events, (sql) => [
    ['true', ...cuts.map((cut) => sql.cut(cut))].join(' AND '),
    eventId === null ? '0::BIGINT' : eventNumberSql(sql, eventId),
    ...names.map((name) => `(${sql.feature(name).sql})::DOUBLE`),
  ]);
  const sql = recipeSql(computation.recipe, computation.inputs);
  const features = names.map((name, at) =>
    asFeature(
      Float64Array.from(rows, (row) => (row[at + 2] as number | null) ?? NaN),
      'float64',
      sql.feature(name).sentinels,
    ),
  );
  const frame = {
    ...memoryFrame(features.map((values, at) => memoryColumn(names[at], values))),
    eventIds: () => BigInt64Array.from(rows, ([, id]) => id),
  };
  const passing = filterRows(allRows(rows.length), (row) => rows[row][0] && rows[row][1] !== NO_EVENT_ID);
  const all = range(outputCountOf(target)).map(() => new Float64Array(rows.length).fill(NaN));
  if (passing.length > 0)
    outputs(classifier, frame, passing).forEach((own, k) =>
      own.forEach((value, at) => (all[k][passing[at]] = value)),
    );
  return { events, features, outputs: all };
}

export async function columnVectors(model: Model, computation: Computation): Promise<ColumnVectors> {
  const random = randomStream(1, 'test vectors of columns');
  const makers = computation.inputs.map((input) => cellMaker(computation, input, random));
  const database = await (await import('../../../io/duckdb/database.ts')).Database.open(null, 1);
  try {
    const passing = await bred(database, computation, makers, random);
    // Each with a few cells changed, so that many fail one condition only.
    const changed = passing.map((event) => event.map((cell, at) => (random() < 0.3 ? makers[at]() : cell)));
    return await answersFor(database, model, computation, [...passing, ...changed]);
  } finally {
    database.close();
  }
}

/** JSON, as CSV has no lists, and could not keep a text such as "+-" both whole and safe from a spreadsheet. */
export function columnVectorsJson(
  { inputs, recipe }: Computation,
  { events, features }: ColumnVectors,
  expected: Float64Array[],
): string {
  const table = (names: string[], valuesOf: (at: number) => Cell[]): string =>
    `{\n${names.map((name, at) => `    ${quoted(name)}: ${jsonOf(valuesOf(at))}`).join(',\n')}\n  }`;
  const short = (value: number): number => (Number.isNaN(value) ? NaN : Number(floatText(value)));
  return `{
  "columns": ${table(
    inputs.map(({ stored }) => stored),
    (at) => events.map((event) => event[at]),
  )},
  "features": ${table(recipe.features, (at) => Array.from(features[at], short))},
  "expected": ${jsonOf(expected.length > 1 ? transpose<number>(expected) : [...expected[0]])}
}
`;
}
