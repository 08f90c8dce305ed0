// Applying models to files: merged into one table, or with an output for each file.
import { sum } from 'd3-array';
import { z } from 'zod';
import { variationSchema } from './analysis.ts';
import { byModel, path } from './calls.ts';
import { clusterSchema } from './cluster.ts';
import { fileSentinelsSchema, renameSchema } from './recipe.ts';
import { MAX_HYPOTHESES } from './routing.ts';
import { counted, listed } from './wording.ts';

export const SCORE = 'score';

/** What ROOT's formulas and RDataFrame take as a name. */
export const scoreNameSchema = z
  .string()
  .regex(/^[a-z_]\w{0,199}$/i, 'A name must be of letters, digits and _, and not start with a digit.');

/** A further model's score is named after its file or title, unless it is given a name. */
export const scoreNameFor = (title: string): string =>
  `${SCORE}_${title.replaceAll(/\W+/g, '_').replaceAll(/^_|_$/g, '')}`;

const names = z.array(z.string());

export const applyInputSchema = byModel.extend({
  /** Each is a file, `file.root:tree`, a folder or a glob. */
  paths: z.array(path).min(1),
  /** From a column of the files to the name that the model knows. */
  renames: z.array(renameSchema).default([]),
  /** Names or `*` patterns of the trees to score, in place of the usual ones. */
  trees: names.default([]),
  /** FILE arguments that name a friend for each of the files. */
  friends: names.default([]),
});

export const scoringSchema = applyInputSchema.extend({
  ...fileSentinelsSchema.shape,
  name: scoreNameSchema.default(SCORE),
  /** More models for the same pass. */
  alongside: z.array(byModel.extend({ name: scoreNameSchema })).default([]),
  /** A parameterised model is applied at each of these values of its parameter. */
  at: z.object({ name: z.string(), values: z.array(z.number()).min(1).max(MAX_HYPOTHESES) }).optional(),
  /** Trees and suffixes to score, besides any that are recognised. One of the weight changes no score. */
  variations: z.array(variationSchema).default([]),
  /** Columns, or `*` patterns, to copy beside the score. */
  keep: names.default([]),
  /** Adds a `signal` column, 1 at or above this score. */
  threshold: z.number().min(0).max(1).nullable().default(null),
  /** Makes the score the margin, before it is squashed between 0 and 1. */
  raw: z.boolean().default(false),
  /** Adds that margin as `raw_score`. */
  addRaw: z.boolean().optional(),
  /** Adds a `best` column, 1 for the highest score of each event. */
  bestPerEvent: z.boolean().default(false),
  /** The columns that identify an event for that. By default they are recognised. */
  event: names.default([]),
});
export type ScoringOrder = z.output<typeof scoringSchema>;

/** All that decides the scores of a file, beside the file and the models. */
export const scoringOptionsSchema = scoringSchema.omit({
  model: true,
  name: true,
  alongside: true,
  paths: true,
  friends: true,
});
export type ScoringOptions = z.output<typeof scoringOptionsSchema>;

export const productionSchema = scoringSchema.extend({
  /** Each output goes under its input's path from the inputs' common folder. */
  outDir: path,
  /** Writes the whole input with the scores added, and not a friend. */
  copy: z.boolean().default(false),
  /** The files are scored by batch jobs there. */
  cluster: clusterSchema.optional(),
});
export type ProductionOrder = z.output<typeof productionSchema>;

export const fileScoresSchema = z.object({
  /** The counts are the first model's. `columns` are those added. */
  trees: z.array(
    z.object({
      tree: z.string().nullable(),
      rows: z.number(),
      scored: z.number(),
      signal: z.number(),
      columns: names,
    }),
  ),
  notes: names,
  /** The other files that the trees name as friends, each with its size and times when it was read. */
  savedFriends: z.array(z.object({ path: z.string(), stamp: z.string() })).optional(),
});
export type FileScores = z.infer<typeof fileScoresSchema>;

export const appliedProductionSchema = z.object({
  /** `kept` is true of one that an earlier run wrote, and that is still up to date. */
  outputs: z.array(fileScoresSchema.extend({ input: z.string(), output: z.string(), kept: z.boolean() })),
  failed: z.array(z.object({ input: z.string(), message: z.string() })),
});
export type AppliedProduction = z.infer<typeof appliedProductionSchema>;

const LISTED_NAMES = 12;

export function productionSummary(
  { outputs, failed }: AppliedProduction,
  folder: string,
): { lines: string[]; failures: string[] } {
  const trees = outputs.flatMap((output) => output.trees);
  const kept = outputs.filter((output) => output.kept).length;
  const [treeNames, columns] = [
    trees.flatMap(({ tree }) => tree ?? []),
    trees.flatMap((tree) => tree.columns),
  ].map((all) => listed([...new Set(all)], LISTED_NAMES));
  const rows = sum(trees, (tree) => tree.rows);
  return {
    lines: [
      `Wrote ${counted(outputs.length - kept, 'file')} in ${folder}.`,
      kept > 0 && `Kept ${kept} from an earlier run, as nothing had changed.`,
      failed.length > 0 && `${failed.length} could not be scored.`,
      trees.length > 0 &&
        `The outputs hold ${columns} for ${counted(rows, 'row')}${treeNames && ` of ${treeNames}`}.`,
      ...new Set(outputs.flatMap(({ notes }) => notes)),
    ].filter((line) => line !== false),
    failures: failed.map(({ input, message }) =>
      message.includes(input) ? message : `${input}: ${message}`,
    ),
  };
}
