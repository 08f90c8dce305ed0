import { greatest, groups } from 'd3-array';
import { quoteName } from '../../contract/expressions.ts';
import { originsOf } from '../../selection/identity.ts';
import { numberingOf } from '../profile.ts';
import { isNumber } from '../../store/schema.ts';
import { sampleWeights } from '../../selection/weights.ts';
import type { Draft } from './draft.ts';
import { eventIdColumns, mayBeSerial, weightColumns } from '../../selection/names.ts';

const ENTRIES_CHECKED = 20_000;
/** More rows than this to an ID, on average, and it numbers runs or files, not events. */
const MAX_CANDIDATES = 50;

/** Gives each of the named samples that has no weight yet the column that is named like one. */
export function guessWeights(draft: Draft, names: readonly string[]): void {
  for (const [index, { name }] of draft.analysis.samples.entries()) {
    if (!names.includes(name) || sampleWeights(draft.events)[index] !== null) continue;
    const column = weightColumns(draft.freeColumns(name)).find(
      (found) => isNumber(draft.events.column(found)) && !draft.analysis.features.includes(found),
    );
    if (column === undefined) continue;
    const weight = quoteName(column);
    draft.setAside(column, 'is taken for the weight');
    if (draft.analysis.weight === null) {
      draft.edit({ weight });
      draft.say(`The weight is ${column}.`, 'column', [column]);
    } else {
      draft.editSamples((sample) => sample.name === name && { weight });
      draft.say(`The weight of ${name} is ${column}.`, 'weight', [name]);
    }
  }
}

async function tellsEventsApart({ events }: Draft, column: string): Promise<boolean> {
  const having = events.sources.filter(({ number }) => events.schema.bySource.get(number)?.has(column));
  // A sample's files come from one program, so its largest speaks for all.
  const sources = groups(having, ({ sample }) => sample).flatMap(
    ([, own]) => greatest(own, ({ table }) => table.info.entries) ?? [],
  );
  for (const { query } of await events
    .edited({ objects: null })
    .queries((sql) => [sql.column(column).sql], sources)) {
    const [[rows, distinct]] = await events.rows<[bigint, bigint]>(
      `SELECT count(*), count(DISTINCT r0) FROM (${query} LIMIT ${ENTRIES_CHECKED})`,
    );
    if (Number(distinct) < Math.max(Number(rows) / MAX_CANDIDATES, Math.min(Number(rows) / 2, 50)))
      return false;
  }
  return true;
}

/** Finds a first column that counts the rows, or holds serial numbers. */
async function isUnnamedId({ events }: Draft, column: string): Promise<boolean> {
  if (!isNumber(events.column(column))) return false;
  const { spans } = await originsOf(events);
  const numbering = numberingOf(await events.feature(column), spans);
  return numbering === 'counter' || (numbering === 'serial' && mayBeSerial(column));
}

/** Looks among the `fresh` columns for one that identifies an event. */
export async function guessEventId(draft: Draft, fresh: readonly string[]): Promise<void> {
  const { eventId, label } = draft.analysis;
  if (eventId.length > 0) return;
  const columns = draft.events.schema.columns;
  const free = fresh.filter(
    (name) =>
      columns.get(name)?.stored &&
      !columns.get(name)?.list &&
      !draft.reserved.has(name) &&
      name !== label?.column,
  );
  const named = eventIdColumns(free);
  const [first] = columns.keys();
  for (const column of free.includes(first) ? [...named, first] : named) {
    if (!named.includes(column) && !(await isUnnamedId(draft, column))) continue;
    if (!(await tellsEventsApart(draft, column))) continue;
    draft.setAside(column, 'is taken for the event ID');
    draft.edit({ eventId: [column] });
    return draft.say(`The event ID is ${column}.`, 'column', [column]);
  }
}
