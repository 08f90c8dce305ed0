import type { Preview } from '../../contract/data/views.ts';
import { ExpressionError } from '../../contract/expressions.ts';
import { passStep } from '../../kernels/events.ts';
import { cutArray } from '../../store/arrays.ts';
import type { Events } from '../../selection/events.ts';
import { byGroup, groupOf } from '../../selection/labels.ts';
import { selectionOf, talliesOf, yieldOf } from '../../selection/selection.ts';
import { histograms } from './histograms.ts';
import { rowPage } from './rows.ts';

const PREVIEW_ROWS = 8;
const PREVIEW_BINS = 40;
/** No column of a file is named so. */
const NAME = '\0preview';

async function passing(
  events: Events,
  expression: string,
): Promise<Extract<Preview, { ok: true }>['passing']> {
  const selection = await selectionOf(events);
  const { steps } = selection;
  const reach = selection.reach.slice();
  await passStep(reach, steps, await events.array(cutArray(expression)));
  const tallies = await talliesOf({ ...selection, reach, steps: steps + 1 });
  return byGroup((group) => ({
    before: yieldOf(tallies, (tally) => groupOf(tally) === group && tally.reach >= steps),
    after: yieldOf(tallies, (tally) => groupOf(tally) === group && tally.reach > steps),
  }));
}

export async function previewExpression(events: Events, expression: string): Promise<Preview> {
  try {
    events.sql().expression(expression);
  } catch (error) {
    if (error instanceof ExpressionError) {
      const { reason, start, end } = error.problem;
      return { ok: false, message: reason, start, end };
    }
    throw error;
  }
  const defined = events.edited({ formulas: [...events.analysis.formulas, { name: NAME, expression }] });
  const { type, list } = defined.column(NAME);
  const [histogram] = await histograms(defined, [NAME], PREVIEW_BINS);
  const { rows } = await rowPage(defined, [NAME], 0, PREVIEW_ROWS);
  return {
    ok: true,
    type,
    list,
    values: rows.map(({ cells }) => cells[0]),
    histogram: histogram && { ...histogram, column: expression },
    passing: type === 'text' ? null : await passing(events, expression),
  };
}
