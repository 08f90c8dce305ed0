import type { Analysis } from '../../contract/analysis.ts';
import { defineFormula } from '../../contract/data/edits.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { counted, listed } from '../../contract/wording.ts';
import { columnsOf, renameColumns } from '../../expressions/names.ts';
import { parseExpression } from '../../expressions/parse.ts';
import { isIndexed, numberIn, partsOf } from '../../expressions/syntax.ts';
import type { Events } from '../../selection/events.ts';
import { extremesBehind } from '../extremes.ts';
import { eachRow, selectionOf } from '../../selection/selection.ts';
import { findSentinels, withSentinel } from '../guesses/sentinels.ts';
import { sentinelsOf } from '../../expressions/recipe.ts';
import { eventsForDrawing } from '../views/histograms.ts';
import { note, problem } from './finding.ts';

type Formula = Analysis['formulas'][number];

export async function* sentinelFindings(events: Events): AsyncIterable<Finding> {
  const { sentinels, features } = events.analysis;
  for (const [value, columns] of findSentinels(await extremesBehind(events, features.map(quoteName)))) {
    const message = `${value} piles up apart from the other values of ${listed(columns)}. It probably stands for "missing", but is taken as a number.`;
    const edit = { sentinels: withSentinel(sentinels, value, columns) };
    yield problem('sentinel', columns, message, { label: `Treat ${value} as missing`, edit });
  }
  for (const [index, { value, columns }] of sentinels.entries()) {
    const message = `${value} is treated as missing in ${columns ? listed(columns) : 'every column'}.`;
    const edit = { sentinels: sentinels.toSpliced(index, 1) };
    yield note('sentinel', columns ?? [], message, { label: `Treat ${value} as a number`, edit });
  }
}

/** Finds the columns whose sentinels a formula reads as numbers, and does not ask for by name, as `x == -999` does. */
function exposedColumns(analysis: Analysis, expression: string): string[] {
  const parts = partsOf(parseExpression(expression));
  const guarded = new Set(
    parts
      .flatMap((part) =>
        part.kind === 'call' && (part.name === 'masked' || part.name === 'present') ? partsOf(part) : [],
      )
      .flatMap((part) => (part.kind === 'column' ? part.name : [])),
  );
  const named = parts
    .filter((part) => part.kind === 'binary' && (part.operator === '==' || part.operator === '!='))
    .flatMap(({ operands }) => operands.map(numberIn));
  return columnsOf(expression).filter(
    (name) => !guarded.has(name) && sentinelsOf(analysis, name).some((value) => !named.includes(value)),
  );
}

/** The selected rows in which a formula would have another value if these columns had other sentinels. */
async function rowsAffected(all: Events, { name, expression }: Formula, columns: string[]): Promise<number> {
  // No column of a file is named so.
  const twinOf = (column: string): string => `\0${column}`;
  const twins = [
    ...columns.map((column) => ({
      name: twinOf(column),
      expression: `${quoteName(column)} * (present(${quoteName(column)}) ? 1 : 2)`,
    })),
    {
      name: twinOf(name),
      expression: renameColumns(expression, new Map(columns.map((column) => [column, twinOf(column)]))),
    },
  ];
  const events = eventsForDrawing(all, name);
  const own = await events.feature(name);
  const other = await events.edited({ formulas: [...all.analysis.formulas, ...twins] }).feature(twinOf(name));
  const selection = await selectionOf(events);
  let count = 0;
  await eachRow(selection.spans, await selection.rows('all'), (row) => {
    count += Number(own[row] !== other[row] && !Number.isNaN(own[row]));
  });
  return count;
}

/** `a - b` is nonsense where b is -999, but `a + max(b, 0)` is not, and only the values can tell them apart. */
export async function* formulasOnSentinels(events: Events): AsyncIterable<Finding> {
  const { analysis } = events;
  for (const formula of analysis.formulas) {
    const { name, expression } = formula;
    const columns = exposedColumns(analysis, expression);
    // A formula that only picks an element passes the sentinel on, and there may be hundreds of those.
    const picks = isIndexed(parseExpression(expression));
    if (columns.length === 0 || picks || events.column(name).type === 'text') continue;
    const rows = await rowsAffected(events, formula, columns);
    if (rows === 0) continue;
    const masked = `masked(${expression})`;
    const message = `In ${counted(rows, 'row')} the formula ${name} does arithmetic on a sentinel of ${listed(columns)}, as ROOT would. To take those values as missing, define it as ${masked}.`;
    const edit = defineFormula(analysis, name, masked);
    yield problem('sentinel', [name, ...columns], message, { label: 'Take them as missing', edit });
  }
}
