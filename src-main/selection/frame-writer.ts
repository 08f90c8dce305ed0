import { eventNumberOf } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import type { Part, RunRequest } from '../contract/runs/kind.ts';
import { type FrameFiles, rowFiles } from '../frames/files.ts';
import { pickRows, Status } from '../kernels/events.ts';
import { writeWhole } from '../store/arrays.ts';
import { digest } from '../store/cache.ts';
import type { Events } from './events.ts';
import { eventNumberArray } from './identity.ts';
import { selectionKey, selectionOf } from './selection.ts';
import { checkUsable } from './usable.ts';

export type FrameColumns = Pick<RunRequest<unknown>, 'columns' | 'auxiliary'>;

const STATUS_OF_PART: Record<Part, Status | null> = {
  train: Status.labelled,
  test: Status.labelled,
  labelled: Status.labelled,
  data: Status.unlabelled,
  all: null,
};

/** Each selection and part has one folder. Columns are not copied into it: a child picks its rows from where they lie. */
export async function writeFrame(
  events: Events,
  part: Part,
  { columns, auxiliary = [] }: FrameColumns,
): Promise<FrameFiles> {
  const { analysis, store } = events;
  if (analysis.samples.length === 0) throw new InputError('There are no events yet. Open a file first.');
  const names = [...columns, ...auxiliary];
  for (const name of names) events.column(name);

  const selection = await selectionOf(events);
  const { spans, classCount, labels, statuses, weights, keys, objects } = selection;
  const rows = await selection.rows(part);
  await checkUsable(events, selection, part);

  const eventNumber = eventNumberOf(analysis);
  const contents = new Map<string, () => Promise<NodeJS.TypedArray>>([
    [rowFiles.rows, async () => rows],
    [rowFiles.labels, () => pickRows(labels, rows)],
    [rowFiles.weights, () => pickRows(weights, rows)],
    [rowFiles.keys, () => pickRows(keys, rows)],
  ]);
  const status = STATUS_OF_PART[part];
  if (status === null) contents.set(rowFiles.statuses, () => pickRows(statuses, rows));
  if (objects) {
    contents.set(rowFiles.entries, () => pickRows(objects.entries, rows));
    contents.set(rowFiles.objects, () => pickRows(objects.indices, rows));
  }
  if (eventNumber !== null)
    contents.set(rowFiles.eventIds, async () =>
      pickRows(await events.array(eventNumberArray(events, eventNumber)), rows),
    );

  const folder = digest([selectionKey(events), part]);
  const files = [...contents].map(([file, make]) => ({ name: `${folder}/${file}`, make }));
  await store.cache.ensure(
    files.map(({ name }) => name),
    async (missing) => {
      for (const { name, make } of missing.map((index) => files[index]))
        await writeWhole(store.cache.path(name), await make());
    },
  );

  const extents = await events.extents(names);
  const stored = names.map((name, index) => ({
    name,
    key: events.featureKey(name),
    extents: extents[index],
  }));
  return {
    folder: store.cache.path(folder),
    rowCount: rows.length,
    spans: spans.map(({ source: { number, sample }, start, end }) => ({ number, sample, start, end })),
    columns: stored.slice(0, columns.length),
    auxiliary: stored.slice(columns.length),
    classCount,
    status,
    perObject: objects !== null,
    hasEventIds: eventNumber !== null,
  };
}
