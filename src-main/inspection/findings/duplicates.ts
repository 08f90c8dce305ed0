import type { Finding } from '../../contract/findings.ts';
import { counted } from '../../contract/wording.ts';
import type { Events } from '../../selection/events.ts';
import { selectionOf } from '../../selection/selection.ts';
import { selectedCopies } from '../guesses/copies.ts';
import { note, problem } from './finding.ts';

export async function* testSampleCopies(events: Events): AsyncIterable<Finding> {
  const { notInTestSample } = await selectionOf(events);
  if (!notInTestSample) return;
  const rows = notInTestSample.reduce((count, kept) => count + 1 - kept, 0);
  const message = `The test sample has the events of ${counted(rows, 'other row')} too, so those are not trained on.`;
  yield note('duplicates', [], message);
}

export async function* repeatedRows(events: Events): AsyncIterable<Finding> {
  const { features, distinctBy } = events.analysis;
  if (distinctBy.length > 0) {
    const message = `Of the rows that agree in ${counted(distinctBy.length, 'column')}, only the first is kept.`;
    yield note('duplicates', [], message, { label: 'Keep duplicates', edit: { distinctBy: [] } });
    return;
  }
  const copies = features.length > 0 && (await selectedCopies(events));
  if (!copies) return;
  const { columns, repeats, shared, parted } = copies;
  const all = await (await selectionOf(events)).rows('all');
  let effect = 'Copies stay on one side of the split and of every fold, but each counts in the yields.';
  if (parted) effect = 'A fold may hold out a copy of an event that trains, which flatters a model.';
  if (shared > 0)
    effect = `The test sample shares ${counted(shared, 'event')} with the training sample, which flatters a model.`;
  const message = `${counted(repeats, 'duplicate row')} of ${all.length.toLocaleString('en')}: each repeats an earlier one in its class and every feature. ${effect}`;
  const join = { label: 'Keep copies together', edit: { copiesBy: columns } };
  const drop = { label: 'Drop the duplicates', edit: { distinctBy: columns } };
  yield parted ? problem('duplicates', [], message, join, drop) : note('duplicates', [], message, drop);
}
