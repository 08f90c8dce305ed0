import { Memo } from '../store/cache.ts';
import { ColumnStore } from '../store/queries.ts';
import type { Twins } from './duplicates.ts';
import type { Population } from './population.ts';
import type { Profile } from './profile.ts';
import type { Selection } from './selection.ts';

/** What outlives an edit of the analysis: the columns, and all that has been worked out from them. */
export class EventStore extends ColumnStore {
  readonly populations = new Memo<Population>(2);
  readonly selections = new Memo<Selection>(2);
  /** By selection, then by column. */
  readonly profiles = new Memo<Map<string, Profile>>(8);
  /** By population and columns. */
  readonly twins = new Memo<Twins>(4);
}
