import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json' with { type: 'json' };
import { analysisSchema } from '../../contract/analysis.ts';
import type { EditApi } from '../../contract/data/calls.ts';
import { setRole } from '../../contract/data/edits.ts';
import { parseInput } from '../../contract/errors.ts';
import { dropMissing, expandLists, setObjects } from '../../inspection/edits/lists.ts';
import { setGroupBy, setVariations } from '../../inspection/edits/processes.ts';
import { renameColumns } from '../../inspection/edits/rename.ts';
import { setCategory, setParameter } from '../../inspection/edits/routing.ts';
import { changeSample, setLabel, setSamples, withoutEvents } from '../../inspection/edits/samples.ts';
import { setTarget } from '../../inspection/edits/target.ts';
import { expandTexts } from '../../inspection/guesses/categories.ts';
import { guessFeatures } from '../../inspection/guesses/features.ts';
import { openFiles } from '../../inspection/guesses/open.ts';
import { cacheFolder } from '../workspace.ts';
import type { DataService } from './service.ts';

export function editApi(data: DataService): EditApi {
  // It outlives the engine, so that a command copied from the window still finds it.
  const example = join(cacheFolder(), `example-${manifest.version}`, 'toy-jets.parquet');
  return {
    openFiles: (group) => data.draft('Opening files', (draft) => openFiles(draft, group)),

    openExample: () =>
      data.draft('Opening the example', async (draft, job) => {
        // Writing it again would make it a changed file to the runs that used it.
        if (!existsSync(example)) await job.inChild('writeExample', { path: example });
        draft.edit(withoutEvents(draft));
        await openFiles(draft, { paths: [example] });
      }),

    changeSample: ({ name, sample, friends }) =>
      data.draft('Checking the samples', (draft) => changeSample(draft, name, sample, friends)),
    setSamples: ({ table }) => data.draft('Checking the samples', (draft) => setSamples(draft, table)),
    setGroupBy: ({ column }) => data.draft('Finding the processes', (draft) => setGroupBy(draft, column)),
    setCategory: ({ expression }) =>
      data.draft('Finding the categories', (draft) => setCategory(draft, expression)),
    setParameter: ({ name }) => data.draft('Finding the hypotheses', (draft) => setParameter(draft, name)),
    setVariations: ({ variations }) =>
      data.draft('Checking the variations', (draft) => setVariations(draft, variations)),
    setLabel: (label) => data.draft('Checking the label', (draft) => setLabel(draft, label)),
    setFromData: (order) =>
      data.draft('Looking at the mass', async (draft) => {
        await (await import('../../inspection/edits/from-data.ts')).setFromData(draft, order);
        await guessFeatures(draft, []);
      }),
    setTarget: (target) => data.draft('Checking the target', (draft) => setTarget(draft, target)),
    setObjects: ({ column }) => data.draft('Checking the lists', (draft) => setObjects(draft, column)),
    renameColumns: ({ renames, edit }) =>
      data.draft('Renaming', (draft) => {
        if (edit) draft.edit(parseInput(analysisSchema, { ...draft.analysis, ...edit }));
        renameColumns(draft, renames);
      }),
    expandLists: ({ columns, leading, reductions }) =>
      data.draft('Expanding lists', (draft) => expandLists(draft, columns, leading, reductions)),
    expandTexts: ({ columns }) =>
      data.draft('Finding the values', (draft) => {
        draft.edit(
          setRole(
            draft.analysis,
            columns.filter((name) => name !== draft.analysis.label?.column),
            'ignored',
          ),
        );
        return expandTexts(draft, columns);
      }),
    dropMissing: () => data.draft('Looking for missing values', dropMissing),
  };
}
