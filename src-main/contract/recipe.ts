import { z } from 'zod';

// Names are user text, so they are values in lists and never the keys of an object.
export const renameSchema = z.object({ from: z.string(), to: z.string().min(1) });

/** A value that stands for "missing" in the listed columns, or in every column when they are null. */
export const sentinelSchema = z.object({ value: z.number(), columns: z.array(z.string()).nullable() });

export const formulaSchema = z.object({ name: z.string().min(1), expression: z.string() });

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
});
export type Recipe = z.infer<typeof recipeSchema>;
