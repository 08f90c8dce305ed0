import { z } from 'zod';
import { variationSchema } from '../../../src-main/contract/analysis.ts';
import { SCORE } from '../../../src-main/contract/apply.ts';
import { sentinelSchema } from '../../../src-main/contract/recipe.ts';
import { isNetworkPath } from '../../../src-main/contract/session.ts';
import { nameOrNull, names, remembered } from '../../session/remembered.svelte.ts';

// The panel reads its files as soon as it is shown.
const localPath = z.string().refine((path) => !isNetworkPath(path));

const outcomeSchema = z.object({ lines: names, failures: names });
export type Outcome = z.infer<typeof outcomeSchema>;

export const form = remembered(
  'export.apply',
  {
    /** Null uses the focused model. */
    modelFile: localPath.nullable().catch(null),
    paths: z.array(localPath).catch([]),
    friends: z.array(localPath).catch([]),
    renames: z.array(z.object({ from: z.string(), to: z.string() })).catch([]),
    missing: z.array(sentinelSchema).catch([]),
    guess: true,
    /** The scores in one file or in one for each input, or else their Shapley values. */
    output: z.enum(['merged', 'each', 'shapley']).catch('merged'),
    /** Null is beside the inputs' folder. */
    outDir: nameOrNull,
    copy: false,
    name: SCORE,
    /** The values of a model's parameter. Without any, it is applied at those that it was trained at. */
    at: z.array(z.number()).catch([]),
    /** Further models, each with the name of its score. */
    alongside: z
      .array(
        z.object({
          name: z.string(),
          model: z.union([z.object({ run: z.string() }), z.object({ path: localPath })]),
        }),
      )
      .catch([]),
    trees: names,
    variations: z.array(variationSchema).catch([]),
    bestPerEvent: false,
    event: names,
    errors: false,
    format: z.enum(['csv', 'parquet', 'root']).catch('csv'),
    keep: names,
    /** Adds a column that says whether each event passes the threshold. */
    marks: false,
    /** Null is the model's own cut. */
    threshold: z.number().nullable().catch(null),
    addRaw: false,
    idColumn: nameOrNull,
    /** The model that the outcome is of. */
    applied: nameOrNull,
    outcome: outcomeSchema.nullable().catch(null),
  },
  { isWork: true },
);

/** Whatever was said of the earlier files' columns is forgotten. */
export function useFiles(paths: string[]): void {
  if (paths.length === 0) return;
  const lists = { friends: [], renames: [], missing: [], keep: [], trees: [], variations: [], event: [] };
  Object.assign(form, { ...lists, paths, guess: true, idColumn: null, outDir: null, outcome: null });
  if (paths.length > 1 && form.output === 'merged') form.output = 'each';
}
