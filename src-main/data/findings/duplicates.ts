import { rollup, sum } from 'd3-array';
import type { Finding } from '../../contract/findings.ts';
import { counted } from '../../contract/wording.ts';
import { type Rows, thinRows } from '../../numerics/rows.ts';
import { arrayName, featureArray } from '../events/arrays.ts';
import { digest } from '../events/cache.ts';
import { findTwins, LEADING_COLUMNS } from '../events/duplicates.ts';
import type { Events } from '../events/events.ts';
import { mapColumns } from '../events/features.ts';
import { UNLABELLED } from '../events/labels.ts';
import { profilesOf } from '../events/profile.ts';
import { isNumber } from '../events/schema.ts';
import { eachRow, selectionKey, selectionOf } from '../events/selection.ts';

const ROWS_FOR_CHANCE = 2000;
/** Enough to make chance negligible, so that a wide table is not read whole. */
const COLUMNS_FOR_CHANCE = 64;

/** How many pairs of rows would agree by chance, were the columns independent. */
async function pairsByChance(events: Events, columns: string[], rows: Rows): Promise<number> {
  const some = thinRows(rows, ROWS_FOR_CHANCE);
  const chances = await mapColumns(events, columns.slice(0, COLUMNS_FOR_CHANCE), (values) => {
    const counts = rollup(
      some,
      ({ length }) => length,
      (row) => values[row],
    );
    // A sample this small may show no pair where the whole has some.
    return (
      Math.max(
        1,
        sum(counts.values(), (count) => count * (count - 1)),
      ) /
      some.length ** 2
    );
  });
  return chances.reduce((pairs, chance) => pairs * chance, rows.length ** 2 / 2);
}

/** Rows of small whole numbers agree all the time, so there the ID must agree too. */
async function columnsToCompare(events: Events): Promise<string[]> {
  const { features, eventId } = events.analysis;
  const fractional = [...(await profilesOf(events, features)).values()].some((profile) => profile.fractional);
  return fractional ? features : [...features, ...eventId.filter((name) => isNumber(events.column(name)))];
}

export async function duplicateFindings(events: Events): Promise<Finding[]> {
  const { features, distinctBy } = events.analysis;
  if (distinctBy.length > 0) {
    const message = `Of the rows that agree in ${counted(distinctBy.length, 'column')}, only the first is kept.`;
    return [
      {
        kind: 'duplicates',
        columns: [],
        message,
        handled: true,
        fixes: [{ label: 'Keep duplicates', edit: { distinctBy: [] } }],
      },
    ];
  }
  if (features.length === 0) return [];
  const selection = await selectionOf(events);
  const { spans, groups, test, count } = selection;
  const all = await selection.rows('all');
  const columns = await columnsToCompare(events);
  // Only the first pass is over every row, and few edits of the features change it.
  const leading = columns.slice(0, LEADING_COLUMNS);
  const key = digest([selectionKey(events), leading.map((name) => arrayName(events, featureArray(name)))]);
  const suspects = await events.store.twins.get(key, () => findTwins(events, leading, all, selection));
  const { rows, firsts } = await findTwins(events, columns, suspects.rows, selection);
  if (rows.length === 0) return [];

  const trains = new Uint8Array(count);
  let [repeats, shared] = [0, 0];
  await eachRow(spans, rows, (row, at) => {
    if (firsts[at] !== row) repeats++;
    if (!test[row] && groups[row] !== UNLABELLED) trains[firsts[at]] = 1;
  });
  await eachRow(spans, rows, (row, at) => (shared += test[row] & trains[firsts[at]]));
  if (repeats < 100 * (await pairsByChance(events, columns, all))) return [];
  const overlap =
    shared > 0
      ? ` The test sample shares ${counted(shared, 'event')} with the training sample, which flatters a model.`
      : '';
  return [
    {
      kind: 'duplicates',
      columns: [],
      message: `${counted(repeats, 'duplicate row')} of ${all.length.toLocaleString('en')}: each repeats an earlier one in its class and every feature.${overlap}`,
      handled: false,
      fixes: [{ label: 'Drop the duplicates', edit: { distinctBy: columns } }],
    },
  ];
}
