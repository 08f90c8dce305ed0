import { eventNumberOf } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import { stageOf } from '../contract/progress.ts';
import { columnsRead, type Part, type RunRequest } from '../contract/runs/kind.ts';
import { targetColumn } from '../contract/target.ts';
import { type FrameFiles, rowFiles, type VariedFiles } from '../frames/files.ts';
import { pickRows, Status } from '../kernels/events.ts';
import { arrayName, writeWhole } from '../store/arrays.ts';
import { digest } from '../store/cache.ts';
import { Events } from './events.ts';
import { eventNumberArray } from './identity.ts';
import { processesOf } from './processes.ts';
import { selectionKey, selectionOf } from './selection.ts';
import { classLabels, frameTarget } from './target.ts';
import { checkUsable, checkWeights } from './usable.ts';
import { findVariation, requireMatched, underVariation, type Varied } from './varied.ts';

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
  nominal: Events,
  part: Part,
  { columns, auxiliary = [] }: FrameColumns,
  varied?: Varied,
): Promise<FrameFiles> {
  const events = varied?.events ?? nominal;
  const { analysis, store } = events;
  if (analysis.samples.length === 0) throw new InputError('There are no events yet. Open a file first.');
  const names = [...columns, ...auxiliary];
  for (const name of names) events.column(name);

  const selection = varied?.selection ?? (await selectionOf(events));
  const { spans, statuses, weights, keys, objects } = selection;
  const rows = await selection.rows(part);
  await (varied ? checkWeights : checkUsable)(events, selection, part);

  const target = await frameTarget(nominal, varied ? await selectionOf(nominal) : selection);
  const column = targetColumn(analysis);
  const eventNumber = eventNumberOf(analysis);
  const contents = new Map<string, () => Promise<NodeJS.TypedArray>>([
    [rowFiles.rows, async () => rows],
    [
      rowFiles.labels,
      async () =>
        column === null ? pickRows(await classLabels(events, selection), rows) : new Uint8Array(rows.length),
    ],
    [rowFiles.weights, () => pickRows(weights, rows)],
    [rowFiles.keys, () => pickRows(keys, rows)],
  ]);
  if (column !== null)
    contents.set(rowFiles.values, async () => pickRows(await events.feature(column), rows));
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

  const { array, ...processes } = await processesOf(nominal);
  const processFile = array && `${arrayName(events, array)}.u16`;
  if (array && processFile) contents.set(processFile, async () => pickRows(await events.array(array), rows));

  const folder = digest([varied?.key ?? selectionKey(events), part]);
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
    target,
    status,
    perObject: objects !== null,
    hasEventIds: eventNumber !== null,
    processes: { ...processes, file: processFile },
  };
}

/** The request's parts under each of its variations. They are made one at a time, so that memory does not grow with them. */
export async function writeVariedFrames(
  { store, analysis, work }: Events,
  request: RunRequest<unknown>,
): Promise<VariedFiles[]> {
  const written: VariedFiles[] = [];
  const names = request.variations ?? [];
  for (const [index, name] of names.entries()) {
    const message = `Variation ${index + 1} of ${names.length}`;
    const report = work.report && stageOf(work.report, index, names.length, message);
    const events = new Events(store, analysis, { ...work, report });
    const variation = findVariation(events, name);
    const varied = await underVariation(events, variation, columnsRead(request));
    requireMatched(events, varied, variation);
    const frames: VariedFiles['frames'] = {};
    for (const part of request.parts) frames[part] = await writeFrame(events, part, request, varied);
    written.push({ name, kind: variation.kind, frames });
  }
  return written;
}
