import { z } from 'zod';
import { dataCalls } from '../../../src-main/contract/data/calls.ts';
import { sentinelSchema } from '../../../src-main/contract/recipe.ts';
import { isNetworkPath } from '../../../src-main/contract/session.ts';
import { nameOrNull, names, remembered } from '../../session/remembered.svelte.ts';

// The panel reads its files as soon as it is shown.
const localPath = z.string().refine((path) => !isNetworkPath(path));
const applySchema = dataCalls.applyModel.input;
const count = z.number();
const applied = z.object({
  rows: count,
  scored: count,
  signal: count,
  skipped: count,
  trees: z.array(z.string()),
  files: names,
});

export const form = remembered(
  'export.apply',
  {
    /** Null uses the focused model. */
    modelFile: localPath.nullable().catch(null),
    paths: z.array(localPath).catch([]),
    renames: z.array(z.object({ from: z.string(), to: z.string() })).catch([]),
    missing: z.array(sentinelSchema).catch([]),
    guess: true,
    format: z.enum(['csv', 'parquet', 'root']).catch('csv'),
    keep: names,
    /** Adds a column that says whether each event passes the threshold. */
    marks: false,
    /** Null is the model's own cut. */
    threshold: z.number().nullable().catch(null),
    addRaw: false,
    idColumn: nameOrNull,
    outcome: z
      .object({
        applied,
        options: z.custom<z.input<typeof applySchema>>((options) => applySchema.safeParse(options).success),
      })
      .nullable()
      .catch(null),
  },
  { isWork: true },
);

/** Whatever was said of the earlier files' columns is forgotten. */
export function useFiles(paths: string[]): void {
  if (paths.length > 0)
    Object.assign(form, {
      paths,
      renames: [],
      missing: [],
      guess: true,
      keep: [],
      idColumn: null,
      outcome: null,
    });
}
