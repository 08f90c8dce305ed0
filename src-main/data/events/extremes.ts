import { storedBehind } from '../recipe.ts';
import type { Events } from './events.ts';
import { mapColumns } from './features.ts';
import { type Extremes, extremesOf, profilesOf } from './profile.ts';

/** Of each stored column of numbers that the expressions read, without its sentinels. A list counts all its elements. */
export async function extremesBehind(
  events: Events,
  expressions: readonly string[],
): Promise<Map<string, Extremes>> {
  const columns = storedBehind(events.analysis, expressions)
    .map((name) => events.column(name))
    .filter(({ type }) => type !== 'text');
  const found = new Map<string, Extremes>(
    await profilesOf(
      events,
      columns.filter(({ list }) => !list).map(({ name }) => name),
    ),
  );
  for (const { name } of columns.filter(({ list }) => list)) {
    const [extremes] = await mapColumns(events.edited({ objects: name }), [name], extremesOf);
    found.set(name, extremes);
  }
  return found;
}
