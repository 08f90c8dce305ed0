import { z } from 'zod';
import { type AppliedProduction, applyInputSchema, productionSchema, scoringSchema } from '../apply.ts';
import { call, type CallsOf, nothing, path } from '../calls.ts';
import { analysisSchema, sampleSchema, type Variation, variationSchema } from '../analysis.ts';
import type { Finding } from '../findings.ts';
import { fromDataOrderSchema, type MassView } from '../from-data.ts';
import type { ParticleView } from '../particles.ts';
import { renameSchema } from '../recipe.ts';
import { WALKS } from '../model/classifier.ts';
import { type SampleTable, sampleTableSchema } from '../sample-table.ts';
import type { Recipe } from '../recipe.ts';
import type {
  Applied,
  ColumnHistogram,
  ColumnStatistics,
  CutFlow,
  Density,
  InputMatch,
  LabelChoice,
  Overview,
  Preview,
  RoutingView,
  RowPage,
  SampleHistograms,
  Scatter,
  VariationEffect,
  VariationOverview,
} from './views.ts';

const names = z.array(z.string());
/** Each is a file, `file.root:tree`, a folder or a glob. */
const paths = z.array(path).min(1);
/** The most bins. A column of a few whole numbers gets one for each. */
const bins = z.int().min(1).max(500).default(40);
const range = z.object({ low: z.number(), high: z.number() }).refine(({ low, high }) => low < high);

/** What was guessed, one sentence each. */
export interface Guessed {
  guesses: string[];
}

export const REDUCTIONS = ['Length', 'Sum', 'Max', 'Min'] as const;

const applySchema = scoringSchema.extend({
  /** Its extension gives the format. Null writes the ID files only. */
  out: path.nullable(),
  /** Writes this column's values to `<stem>.signal.txt` and `<stem>.background.txt`, by the threshold or else the model's cut. */
  ids: z.object({ column: z.string(), stem: path }).nullable().default(null),
  /** Writes the margin's Shapley values in place of the score. */
  explain: z
    .object({
      /** Adds a column for each value's error. */
      errors: z.boolean().default(false),
      walks: z.int().min(WALKS.least).max(WALKS.most).optional(),
      /** Files of events to compare with, for a model that keeps none. By default those that are explained. */
      reference: z.array(path).default([]),
    })
    .optional(),
});
export type ApplyOptions = z.output<typeof applySchema>;

/** With a `formula`, the column is defined as that, or redefined. */
const labelColumnSchema = z.object({ column: z.string(), formula: z.string().optional() });

const labelSchema = labelColumnSchema.extend({
  signal: names.optional(),
  background: names.optional(),
  /** To be split by the label, beside those that already are. */
  sample: z.string().optional(),
});
export type LabelOptions = z.output<typeof labelSchema>;

const targetOptionsSchema = z.object({
  kind: z.enum(['binary', 'multiclass', 'regression']),
  /** A column or an expression: the label of several classes, or the value. */
  expression: z.string().min(1).optional(),
});

export type TargetOptions = z.output<typeof targetOptionsSchema>;

/** Edits that must look at the files. Each is one undoable step. The pure ones are in edits.ts. */
const editCalls = {
  /** Adds samples, and guesses whatever is not yet decided. */
  openFiles: call<Guessed>()(
    z.object({
      paths,
      role: sampleSchema.shape.role.optional(),
      use: sampleSchema.shape.use.unwrap().optional(),
    }),
  ),
  /** Replaces the analysis. */
  openExample: call<Guessed>()(nothing),
  /** Null removes the sample. Unlike a plain edit, this keeps the columns' roles in step and looks for leaks again. `friends` are FILE arguments to add to it. */
  changeSample: call<Guessed>()(
    z.object({ name: z.string(), sample: sampleSchema.nullable(), friends: z.array(z.string()).optional() }),
  ),
  /** Puts the table's samples in the place of all. */
  setSamples: call<Guessed>()(z.object({ table: sampleTableSchema })),
  /** The column whose values name the processes, or with null the samples' groups. */
  setGroupBy: call<Guessed>()(z.object({ column: z.string().nullable() })),
  /** A column or an expression, with a model for each of its values. Null trains one model. */
  setCategory: call<Guessed>()(z.object({ expression: z.string().min(1).nullable() })),
  /** A column or constant of the signal. Any other name is given to the number in which the signals' names differ. */
  setParameter: call<Guessed>()(z.object({ name: z.string().min(1).nullable() })),
  /** Unlike a plain edit, this refuses one that reaches no sample, and takes their columns out of the features. */
  setVariations: call<Guessed>()(z.object({ variations: z.array(variationSchema) })),
  /** Values that are not given are guessed. If no sample is named, or split by a label yet, all become so. */
  setLabel: call<Guessed>()(labelSchema),
  /** Takes classes from recorded data, or with no method stops. A fit that fails is no refusal, so that it can be seen. */
  setFromData: call<Guessed>()(fromDataOrderSchema),
  /** Signal against background, a class for each value of a label or else for each group, or a value. */
  setTarget: call<Guessed>()(targetOptionsSchema),
  /** One row for each element of this list, or with null for each entry. */
  setObjects: call<Guessed>()(z.object({ column: z.string().nullable() })),
  /** Renames stored columns or formulas wherever they are used, expressions included. The edit comes first. */
  renameColumns: call<Guessed>()(
    z.object({
      renames: z.array(renameSchema),
      edit: z.partialRecord(analysisSchema.keyof(), z.unknown()).optional(),
    }),
  ),
  /** Adds formulas, as features, for each list's leading elements and reductions. */
  expandLists: call<Guessed>()(
    z.object({
      columns: names,
      leading: z.int().min(0).max(100).default(2),
      reductions: z.array(z.enum(REDUCTIONS)).default([...REDUCTIONS]),
    }),
  ),
  /** Adds a formula, as a feature, for each value of each text column. */
  expandTexts: call<Guessed>()(z.object({ columns: names })),
  /** Adds a cut that drops the rows in which any feature is missing. */
  dropMissing: call<Guessed>()(nothing),
};

/** Views of today's analysis. A list is drawn with all its elements. */
const viewCalls = {
  overview: call<Overview>()(nothing),
  /** The cells of a file or of pasted text, or without either those of the open samples. It changes nothing. */
  sampleTable: call<SampleTable>()(z.object({ path: path.optional(), text: z.string().optional() })),
  columnStatistics: call<ColumnStatistics[]>()(z.object({ columns: names })),
  labelValues: call<LabelChoice>()(labelColumnSchema),
  routing: call<RoutingView>()(nothing),
  /** Null for a text column. */
  histograms: call<(ColumnHistogram | null)[]>()(z.object({ columns: names, bins })),
  /** The histograms' separations alone, to sort thousands of columns by. */
  separations: call<(number | null)[]>()(z.object({ columns: names })),
  sampleHistograms: call<SampleHistograms>()(z.object({ column: z.string(), bins, range: range.optional() })),
  density: call<Density>()(z.object({ x: z.string(), y: z.string(), bins })),
  /** At most `limit` points of each group. */
  scatter: call<Scatter>()(
    z.object({ columns: names.max(50), limit: z.int().min(1).max(20_000).default(2000) }),
  ),
  rowPage: call<RowPage>()(
    z.object({ columns: names, offset: z.int().min(0), limit: z.int().min(1).max(1000) }),
  ),
  variations: call<VariationOverview[]>()(nothing),
  /** Those that the names of the trees and columns suggest, whether or not the analysis has them. */
  usualVariations: call<Variation[]>()(nothing),
  variationEffect: call<VariationEffect>()(z.object({ name: z.string() })),
  /** Null unless classes are taken from data. */
  massView: call<MassView | null>()(nothing),
  cutFlow: call<CutFlow>()(nothing),
  previewExpression: call<Preview>()(z.object({ expression: z.string() })),
  particles: call<ParticleView>()(nothing),
  dataFindings: call<Finding[]>()(nothing),
};

const fileCalls = {
  /** Writes the events after cuts and formulas, in the format of the path's extension. Both lists may hold `*` patterns. */
  convert: call<{ rows: number; columns: string[] }>()(
    z.object({ path, columns: names.optional(), ignored: names.optional() }),
  ),
  /** It answers with the model's cut too. `firstOnly` goes by the first file that can be read, as for a production. */
  matchInputs: call<InputMatch & { cut: number; parameter?: Recipe['parameter']; outDir: string }>()(
    applyInputSchema.extend({ firstOnly: z.boolean().default(false) }),
  ),
  applyModel: call<Applied>()(applySchema),
  applyToProduction: call<AppliedProduction>()(productionSchema),
};

export const dataCalls = { ...editCalls, ...viewCalls, ...fileCalls };
export type EditApi = CallsOf<typeof editCalls>;
export type ViewApi = CallsOf<typeof viewCalls>;
export type FileApi = CallsOf<typeof fileCalls>;
