import { z } from 'zod';
import { InputError } from './errors.ts';
import { columnInfoSchema } from './sources.ts';

// Names are user text, so they are values in lists and never the keys of an object.
export const renameSchema = z.object({ from: z.string(), to: z.string().min(1) });

/** A value that stands for "missing" in the listed columns, or in every column when they are null. */
export const sentinelSchema = z.object({ value: z.number(), columns: z.array(z.string()).nullable() });
export type Sentinel = z.infer<typeof sentinelSchema>;

/** Each is VALUE, or VALUE:COLUMN,COLUMN. NaN is missing anyway. */
export function parseSentinels(texts: readonly string[] = []): Sentinel[] {
  return texts
    .filter((text) => !/^nan$/i.test(text))
    .map((text) => {
      const [value, ...rest] = text.split(':');
      if (value.trim() === '' || !Number.isFinite(Number(value)))
        throw new InputError(`A value for "missing" (--missing) must be a number, not "${value}".`);
      return { value: Number(value), columns: rest.length > 0 ? rest.join(':').split(',') : null };
    });
}

export function sentinelText({ value, columns }: Sentinel): string {
  return columns ? `${value}:${columns.join(',')}` : String(value);
}

/** What the user says of the files that a model is given. */
export const fileSentinelsSchema = z.object({
  /** What stands for "missing" in them, besides the model's own sentinels. */
  missing: z.array(sentinelSchema).default([]),
  /** Stops at any other value that looks like a sentinel, and that training did not see. */
  guess: z.boolean().default(true),
});
export type FileSentinels = z.infer<typeof fileSentinelsSchema>;

/** The values of a stored column in training, before any cut and without its sentinels. */
const rangeSchema = z.object({ column: z.string(), low: z.number(), high: z.number(), gaps: z.boolean() });

/** A column that a recipe reads, as it was in training. */
const inputColumnSchema = columnInfoSchema.pick({ name: true, type: true, list: true, width: true }).extend({
  /** Its name in the first file that had it. */
  stored: z.string(),
  /** It holds lists within a list. */
  nested: z.literal(true).optional(),
  /** It is a tree's alias or a vector's method, which an export computes by this expression of the other columns. */
  alias: z.string().optional(),
});
export type InputColumn = z.infer<typeof inputColumnSchema>;

export const formulaSchema = z.object({ name: z.string().min(1), expression: z.string() });
export type Formula = z.infer<typeof formulaSchema>;

/** `name` is the column or constant that tells the signals apart. The formula `input` is the value that a model is given for it. */
export const parameterSchema = z.object({ name: z.string().min(1), input: z.string().min(1) });
export type Parameter = z.infer<typeof parameterSchema>;

/** How a file's columns become a model's inputs, in the order applied. Training and `apply` compile it alike. */
export const recipeSchema = z.object({
  renames: z.array(renameSchema),
  sentinels: z.array(sentinelSchema),
  /** The per-event list that gives one row for each of its elements. Null gives one row for each entry. */
  objects: z.string().nullable(),
  formulas: z.array(formulaSchema),
  cuts: z.array(z.string()),
  features: z.array(z.string()),
  /** The column that held the event's number in training. Only a k-fold model reads it. */
  eventId: z.string().nullable().default(null),
  /** They tell another file's sentinels from its values. An imported model has none. */
  ranges: z.array(rangeSchema).default([]),
  /** An export computes the formulas from these. `apply` goes by the types in the file that it is given. */
  columns: z.array(inputColumnSchema).optional(),
  /** With the values that the model was trained at. */
  parameter: parameterSchema.extend({ values: z.array(z.number()).optional() }).optional(),
});
export type Recipe = z.infer<typeof recipeSchema>;
