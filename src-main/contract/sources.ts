import { z } from 'zod';

/** A table of events: a file, and the tree, sheet or array in it where its format can hold several. */
export const locationSchema = z.object({ path: z.string().min(1), tree: z.string().nullable() });
export type Location = z.infer<typeof locationSchema>;

/** The entries of each friend that the user has added stand beside its own. */
export const withFriendsSchema = locationSchema.extend({ friends: z.array(locationSchema).optional() });
export type WithFriends = z.infer<typeof withFriendsSchema>;

/** As a FILE argument. */
export const placeOf = ({ path, tree }: Location): string => (tree === null ? path : `${path}:${tree}`);

const count = z.int().nonnegative();

export const columnInfoSchema = z.object({
  name: z.string(),
  /** Narrower integers are widened: to int32, or to int64 for uint32. */
  type: z.enum(['bool', 'int32', 'int64', 'uint64', 'float32', 'float64', 'text']),
  /** Each entry holds a list of values, of fixed or varying length. */
  list: z.boolean(),
  /** The list is an array of two dimensions, row after row, and each row has this many values. */
  width: z.int().positive().optional(),
  /** For a member of a vector, its name with those of the objects that hold it, where its own lacks them. */
  path: z.string().optional(),
});

/** Lists within a list are one list `x`, end to end, beside a list of their lengths that is called `x.sizes`. */
export const SIZES = '.sizes';

export type ColumnInfo = z.infer<typeof columnInfoSchema> & {
  /** It holds lists within a list, and this column has their lengths. */
  sizes?: string;
  /** It is computed from the table's other columns by this expression, which is no part of the analysis. */
  alias?: string;
};
export type ValueType = ColumnInfo['type'];

/** It is named TREE:BRANCH or HISTOGRAM:BIN. One that cannot be read has no value, and may say what the file has instead. */
const totalSchema = z.object({
  name: z.string(),
  value: z.number().nullable(),
  instead: z.string().optional(),
});
export type Total = z.infer<typeof totalSchema>;

const tableInfoSchema = z.object({
  tree: z.string().nullable(),
  entries: count,
  columns: z.array(columnInfoSchema),
  unreadable: z.array(z.object({ name: z.string(), reason: z.string() })),
  /** These lines of a text table held no event. */
  skipped: z.object({ count, examples: z.array(z.object({ line: count, text: z.string() })) }).optional(),
  /** This comes from `TTree::SetWeight`. */
  weight: z.number().optional(),
  /** The whole file's counts of events or sums of weights, under the usual names. */
  totals: z.array(totalSchema).optional(),
  /** The friends that were saved with a tree, each with an absolute path and the name that it was given. */
  friends: z.array(locationSchema.extend({ name: z.string() })).optional(),
  aliases: z.array(z.object({ name: z.string(), expression: z.string() })).optional(),
  /** This comes from `TTree::BuildIndex`. */
  isIndexed: z.literal(true).optional(),
});
export type TableInfo = z.infer<typeof tableInfoSchema>;
export type UnreadableColumn = TableInfo['unreadable'][number];
export type SkippedLines = NonNullable<TableInfo['skipped']>;

/** Where a column lies in a Parquet file: a top-level field's position, then those of any members within it. */
const partColumnSchema = z.object({
  name: z.string(),
  field: count,
  members: z.array(count).optional(),
  /** For a list of structs, this many of the members lie above the list. */
  listDepth: count.optional(),
  /** For lists within a list, this many lie above those. The column is then their elements, or their sizes. */
  innerDepth: count.optional(),
  isSizes: z.literal(true).optional(),
});

/** A part is a Parquet file with some of a table's columns, and one row for each entry. */
const partSchema = z.object({
  path: z.string(),
  /** The user's own file is read where it lies. Unlike ours, it may hold NaN and types that must be widened. */
  inPlace: z.boolean(),
  /** This is the number of top-level fields in the file. */
  fields: count.max(1e6),
  columns: z.array(partColumnSchema),
});

/** The path is absolute. The fingerprint tells whether the file has changed since it was opened. */
const originSchema = z.object({
  location: locationSchema,
  fingerprint: z.object({ bytes: count, modified: z.number() }),
});

export const storedTableSchema = originSchema.extend({
  /** This is where and when the same events were first read, if their file has since been moved or written again. */
  origin: originSchema.optional(),
  info: tableInfoSchema,
  /** Other totals of its file, which have been asked for by name. */
  namedTotals: z.array(totalSchema).optional(),
  /** They hold those of its columns that have been read. */
  parts: z.array(partSchema),
});
