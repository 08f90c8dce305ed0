// Classes taken from recorded data: by a mass's sidebands, by a column of sWeights, or by a fit to a mass.
import { z } from 'zod';
import { quoteName } from './expressions.ts';
import type { Sums } from './histogram.ts';
import {
  type Interval,
  intervalExpression,
  intervalSchema,
  massWindowSchema,
  sidebandsExpression,
  windowExpression,
} from './mass-window.ts';

export const PEAKS = ['gaussian', 'crystal-ball'] as const;
export const CONTINUA = ['exponential', 'linear'] as const;
export const SHAPE_TITLES = {
  gaussian: 'Gaussian',
  'crystal-ball': 'Crystal Ball',
  exponential: 'Exponential',
  linear: 'Linear',
};
/** The classes that the data may give. */
export const DATA_CLASSES = ['both', 'background', 'signal'] as const;
export type DataClasses = (typeof DATA_CLASSES)[number];

const splotSchema = z.object({
  kind: z.literal('splot'),
  variable: z.string(),
  peak: z.enum(PEAKS).default('gaussian'),
  continuum: z.enum(CONTINUA).default('exponential'),
  /** The fit never reaches past the selected events, and with null it takes them all. */
  range: intervalSchema.nullable().default(null),
});
export type Splot = z.infer<typeof splotSchema>;

const sweightSchema = z.object({
  kind: z.literal('sweight'),
  /** It holds the signal's sWeights. The background's are 1 less those. */
  column: z.string(),
  /** The mass that they were made from, if it is among the columns. */
  variable: z.string().nullable().default(null),
});

const sidebandsSchema = massWindowSchema.extend({ kind: z.literal('sidebands') });

export const fromDataSchema = z.discriminatedUnion('kind', [sidebandsSchema, sweightSchema, splotSchema]);
export type FromData = z.infer<typeof fromDataSchema>;

/** A window that is not given is put around the peak, with the rest for sidebands. */
export const fromDataOrderSchema = z.object({
  method: z
    .discriminatedUnion('kind', [
      sidebandsSchema.partial({ window: true, sidebands: true }),
      sweightSchema,
      splotSchema,
    ])
    .nullable(),
  /** By default those that serve already, or else the unlabelled ones. */
  samples: z.array(z.string()).optional(),
  /** By default those that they give already, or else those that no other sample gives. */
  classes: z.enum(DATA_CLASSES).optional(),
});
export type FromDataOrder = z.output<typeof fromDataOrderSchema>;

/** The columns that it reads. */
export const columnsOfMethod = (
  method: (Pick<FromData, 'variable'> & { column?: string }) | null,
): string[] => [method?.column, method?.variable].filter((name) => typeof name === 'string');

/** The cut that it puts on a sample. With sidebands every sample stands for the window. */
export function massCut(method: FromData, role: string, isData: boolean): string | null {
  if (method.kind === 'sidebands') {
    const [window, sidebands] = [windowExpression(method), sidebandsExpression(method)];
    if (!isData) return window;
    return role === 'background' ? sidebands : `(${window}) || ${sidebands}`;
  }
  if (method.kind === 'sweight' || !isData) return null;
  const { variable, range } = method;
  return range ? intervalExpression(variable, range) : `present(${quoteName(variable)})`;
}

export interface FittedParameter {
  name: string;
  value: number;
  error: number;
}

/** A fit as it is drawn. The lists have an element for each of the histogram's bins. */
export interface MassFitView {
  parameters: FittedParameter[];
  signal: number[];
  background: number[];
  pulls: number[];
  chiSquare: number;
  degrees: number;
  /** The least and the greatest of the signal's sWeights. */
  extremes: Interval;
}

/** The selected data along the mass, or along their sWeights where no mass is known. */
export interface MassView {
  column: string;
  low: number;
  high: number;
  data: Sums;
  fit: MassFitView | null;
  /** What the weights come to, in a sentence. */
  summary: string;
  /** Why the data cannot give classes, in which case nothing can be trained. */
  problem: string | null;
}
