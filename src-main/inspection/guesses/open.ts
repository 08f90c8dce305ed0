import type { Sample } from '../../contract/analysis.ts';
import { counted } from '../../contract/wording.ts';
import { addTable, checkRows, scaleRows } from '../sample-table/add.ts';
import { readSampleTable, sortOutTables } from '../sample-table/read.ts';
import type { SampleRow } from '../sample-table/rows.ts';
import { guessEventId, guessWeights } from './bookkeeping.ts';
import { guessCategories } from './categories.ts';
import { forgetGuessedLabel, guessClasses, guessLackingLabel, guessUses } from './classes.ts';
import type { Draft } from './draft.ts';
import { guessFeatures, guessSentinels, usableColumns } from './features.ts';
import { addSamples, alignSpellings, type FileGroup, sayScales } from './samples.ts';

/** A file with lists and this many branches is a whole event record, as NanoAOD is, and not a table of features. */
const EVENT_RECORD_COLUMNS = 500;

export const columnNames = ({ events }: Draft): string[] => [...events.schema.columns.keys()];

function isEventRecord({ events: { schema } }: Draft): boolean {
  return schema.stored.size >= EVENT_RECORD_COLUMNS && [...schema.stored.values()].some(({ list }) => list);
}

/** A text column can be judged only once there are classes, so it need not be new. */
export async function adoptTexts(draft: Draft): Promise<void> {
  if (!isEventRecord(draft)) await guessCategories(draft, columnNames(draft));
}

/** Makes features of the `fresh` columns, and checks all the features again. */
export async function adoptNewColumns(draft: Draft, fresh: string[]): Promise<void> {
  const { columns } = draft.events;
  const isRecord = isEventRecord(draft);
  if (isRecord && fresh.length > 0) {
    draft.say(
      `There are ${counted(columns.length, 'column')}, so none is read until it is used. Choose the features.`,
      'features',
    );
  }
  const offered = isRecord ? [] : usableColumns(draft, fresh);
  await guessSentinels(draft, [...draft.analysis.features, ...offered]);
  await guessFeatures(draft, offered);
  await adoptTexts(draft);
}

async function adoptColumnsSince(draft: Draft, earlier: ReadonlySet<string>): Promise<void> {
  const fresh = columnNames(draft).filter((name) => !earlier.has(name));
  await guessEventId(draft, fresh);
  await adoptNewColumns(draft, fresh);
}

/** Checks and scales the samples that a table has added, and guesses what it leaves open for the `fresh` ones. */
export async function adoptRows(
  draft: Draft,
  rows: SampleRow[],
  fresh: string[],
  earlier: ReadonlySet<string>,
): Promise<void> {
  alignSpellings(draft, earlier);
  await checkRows(draft, rows);
  if (!isEventRecord(draft)) await draft.readNumbers();
  await guessLackingLabel(
    draft,
    rows.map(({ sample }) => sample.name),
  );
  guessWeights(draft, fresh);
  await scaleRows(draft, rows);
  sayScales(
    draft,
    draft.analysis.samples.filter(({ name }) => fresh.includes(name)),
  );
  await adoptColumnsSince(draft, earlier);
}

/** Adds files to the analysis, and guesses whatever the user has not decided yet. A sample table adds its samples. */
export async function openFiles(draft: Draft, group: FileGroup): Promise<void> {
  const { tables, others } = await sortOutTables(group.paths);
  for (const path of tables) {
    const earlier = new Set(columnNames(draft));
    const rows = await addTable(draft, await readSampleTable(path));
    await adoptRows(
      draft,
      rows,
      rows.map(({ sample }) => sample.name),
      earlier,
    );
  }
  if (others.length > 0) await openEvents(draft, { ...group, paths: others });
}

async function openEvents(draft: Draft, group: FileGroup): Promise<void> {
  const earlier = new Set(columnNames(draft));
  const isUnlabelled = ({ role }: Sample): boolean => role === 'data';
  if (group.role !== 'data' && group.role !== 'labelled') forgetGuessedLabel(draft);
  // A first file stays unlabelled only until there is a second to set against it.
  const waiting = draft.analysis.samples.every(isUnlabelled)
    ? draft.analysis.samples.map(({ name }) => name)
    : [];
  const [added] = await addSamples(draft, [group]);
  alignSpellings(draft, earlier);
  if (!isEventRecord(draft)) await draft.readNumbers();
  if (group.role !== 'data') await guessClasses(draft, group.role ? waiting : [...waiting, ...added], true);
  if (!group.use) guessUses(draft);
  guessWeights(draft, added);
  await adoptColumnsSince(draft, earlier);
}
