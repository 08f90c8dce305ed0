import type { ColumnOverview } from '../contract/data/views.ts';
import { InputError } from '../contract/errors.ts';
import { quoteName } from '../contract/expressions.ts';
import type { InputColumn, Recipe, Sentinel } from '../contract/recipe.ts';
import { listed } from '../contract/wording.ts';
import { recipeForEvents } from '../jobs/apply/inputs.ts';
import {
  isKnown,
  isNew,
  refuseNewSentinels,
  scoredExpressions,
  seenInTraining,
  watchedColumns,
  withFileSentinels,
} from '../jobs/apply/sentinels.ts';
import type { Events } from '../selection/events.ts';
import type { Work } from '../store/queries.ts';
import { extremesBehind } from '../inspection/extremes.ts';
import { signalValues } from '../inspection/views/routing.ts';
import { columnsOf as namesIn } from '../expressions/names.ts';
import {
  columnsBehind,
  enabledCuts,
  expressionsByName,
  recipeInputs,
  recipeOf,
  sentinelsOf,
} from '../expressions/recipe.ts';
import { hasMasks } from '../expressions/unmask.ts';
import type { DataService } from './data/service.ts';
import { isKind, kinds, type Ordered } from './run-record.ts';

async function rangesOf(events: Events, recipe: Recipe): Promise<Recipe['ranges']> {
  return [...(await extremesBehind(events, scoredExpressions(recipe)))]
    .filter(([, { present }]) => present > 0)
    .map(([column, { low, high, present, count }]) => ({
      column,
      low: low.value,
      high: high.value,
      gaps: present < count,
    }));
}

/** An alias that the files define differently, or that a formula would shadow in part, stays an input of the exports. */
function columnsOf({ schema, analysis }: Events, recipe: Recipe): Recipe['columns'] {
  const formulas = expressionsByName(analysis);
  const names = new Set(recipeInputs(recipe));
  const columns: InputColumn[] = [];
  for (const name of names) {
    const { type, list, stored } = schema.columns.get(name) as ColumnOverview;
    const { sizes, width, alias } = schema.stored.get(name) ?? {};
    const read = alias === undefined ? [] : namesIn(alias);
    const isShared = [...schema.bySource.values()].every((own) => own.get(name)?.alias === alias);
    const isComputed = alias !== undefined && isShared && !read.some((other) => formulas.has(other));
    if (isComputed) for (const other of read) names.add(other);
    columns.push({
      name,
      type,
      list,
      stored: stored ?? name,
      ...(width && { width }),
      ...(sizes && { nested: true }),
      ...(isComputed && { alias }),
    });
  }
  return columns;
}

/** The recipe of the model that a run makes. A model from a file keeps the ranges of its own training. */
export async function recipeOfRun(data: DataService, run: Ordered, work: Work): Promise<Recipe> {
  const { kind, analysis, request } = run;
  const recipe = recipeOf(analysis, request.columns);
  if (kinds[kind].makesModel === 'fitted' || kind === 'reweight')
    return data.read(analysis, work, async (events) => ({
      ...recipe,
      ranges: await rangesOf(events, recipe),
      columns: columnsOf(events, recipe),
      parameter: recipe.parameter && { ...recipe.parameter, values: await signalValues(events) },
    }));
  if (!isKind(run, 'outsideModel')) return recipe;
  const { recipe: own, guess } = run.options;
  // The files may have changed since the model was opened, so this is asked at every run.
  const watched = guess ? watchedColumns(own).map(quoteName) : [];
  return data.read(analysis, work, async (events) => {
    const found = await extremesBehind(events, watched);
    refuseNewSentinels(own, found, 'A sample', 'declare it missing and open the model again');
    return { ...recipe, ranges: own.ranges, columns: columnsOf(events, recipe) };
  });
}

/** The columns that the analysis's cuts, split, label and weights read inside or beside `present` and `masked`. */
function maskedColumns({ analysis }: Events): Set<string> {
  const { formulas, label, target, split, weight, samples } = analysis;
  const deciding = [
    ...enabledCuts(analysis),
    ...(label ? [quoteName(label.column)] : []),
    ...(target?.kind === 'values' ? [quoteName(target.column)] : []),
    ...(split.kind === 'expression' ? [split.test] : []),
    ...[weight, ...samples.flatMap((sample) => [sample.weight, sample.cut ?? null])].filter(
      (text) => text !== null,
    ),
  ];
  const used = columnsBehind(analysis, deciding);
  const behind = formulas.filter(({ name }) => used.has(name)).map(({ expression }) => expression);
  return columnsBehind(analysis, [...deciding, ...behind].filter(hasMasks));
}

/**
 * A model's recipe for the events that are open. It takes on those of their sentinels that are new to it, and all that
 * are `missing`. One that its training took as a number stays a number, which the notes say.
 */
export function recipeToEvaluate(
  events: Events,
  trained: Recipe,
  missing: Sentinel[] = [],
): { recipe: Recipe; notes: string[] } {
  const { analysis, schema } = events;
  const own = recipeForEvents(events, trained);
  const inputs = seenInTraining(own);
  const nameHere = (name: string): string =>
    own.renames.find(({ from, to }) => to === name && schema.stored.has(from))?.from ?? name;
  const declared = [...inputs].flatMap(([column, seen]) =>
    sentinelsOf(analysis, nameHere(column)).map((value) => {
      const given = missing.some(
        (it) => it.value === value && (it.columns?.includes(nameHere(column)) ?? true),
      );
      return { value, column, isMissing: given || isKnown(seen, value) || isNew(seen, value) };
    }),
  );
  const adopted = declared
    .filter(({ isMissing }) => isMissing)
    .map(({ value, column }) => ({ value, columns: [column] }));
  const recipe = withFileSentinels(own, [...missing, ...adopted]);

  const numbers = declared.filter(({ isMissing }) => !isMissing);
  const masked = maskedColumns(events);
  const torn = numbers.find(({ column }) => masked.has(nameHere(column)));
  if (torn) {
    throw new InputError(
      `The model takes ${torn.value} in ${torn.column} as a number, so present() and masked() cannot see it. ` +
        `Write ${quoteName(torn.column)} != ${torn.value} instead.`,
    );
  }
  const notes = [...new Set(numbers.map(({ value }) => value))].map((value) => {
    const columns = numbers.filter((it) => it.value === value).map(({ column }) => column);
    return `This model takes ${value} in ${listed(columns)} as a number. If it should be missing, give --missing ${value}.`;
  });
  // The analysis's own cuts still need the sentinels of the columns that the model does not read.
  const read = columnsBehind(own, scoredExpressions(own));
  const others = analysis.sentinels.map(({ value, columns }) => ({
    value,
    columns: (columns ?? [...schema.stored.keys()]).filter((name) => !read.has(name)),
  }));
  return { recipe: { ...recipe, sentinels: [...recipe.sentinels, ...others] }, notes };
}
