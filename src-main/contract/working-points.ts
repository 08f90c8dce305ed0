// The rules by which a cut on the score is chosen, and the window in which yields are counted for it.
import { z } from 'zod';
import { InputError } from './errors.ts';
import { intervalText, massWindowSchema } from './mass-window.ts';
import { listed } from './wording.ts';

export const scoreSchema = z.number().gt(0).lt(1);

export const workingPointSchema = z.discriminatedUnion('kind', [
  /** The best significance once there are physical weights or expected yields, and until then a score of 0.5. */
  z.object({ kind: z.literal('auto') }),
  z.object({ kind: z.literal('score'), score: scoreSchema }),
  z.object({ kind: z.literal('efficiency'), efficiency: z.number().gt(0).max(1) }),
  /** The loosest cut that passes at most this share of the background. */
  z.object({ kind: z.literal('mistag'), rate: z.number().gt(0).lt(1) }),
  z.object({ kind: z.literal('significance') }),
  /** The greatest value of a figure of merit, which is a name or a formula. */
  z.object({ kind: z.literal('figure'), figure: z.string().min(1) }),
]);
export type WorkingPoint = z.infer<typeof workingPointSchema>;

/** It becomes part of names in exported code. */
export const pointNameSchema = z
  .string()
  .regex(/^[A-Za-z]\w{0,39}$/, "A working point's name is a letter and then letters, digits or underscores.")
  .refine(
    (name) => !['signal', 'passed', 'best'].includes(name),
    'That name is taken by a column of the scores.',
  );

export const MAX_POINTS = 20;

/** A list of things that each belong to a named working point. */
export const byPointSchema = <Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodArray<z.ZodObject<{ name: typeof pointNameSchema } & Shape>> =>
  z
    .array(z.object({ name: pointNameSchema, ...shape }))
    .max(MAX_POINTS)
    .refine(
      (points) => new Set((points as { name: string }[]).map(({ name }) => name)).size === points.length,
      'Two working points have the same name.',
    );

/** A named working point's cut for one model. */
export interface NamedCut {
  name: string;
  cut: number;
  /** The rule that gave it, as it is typed. */
  rule: string;
}

/** Any condition, or a range whose background is estimated from its sidebands if it has any. */
export const windowSchema = z.union([z.string().min(1), massWindowSchema]);
export type CountingWindow = z.infer<typeof windowSchema>;

export function windowText(window: CountingWindow): string {
  const { variable, window: range, sidebands = [] } = typeof window === 'string' ? {} : window;
  const where = range ? `${variable} is from ${intervalText(range)}` : window;
  const estimate = `, with the background estimated from ${listed(sidebands.map(intervalText))}`;
  return `Yields and efficiencies are counted where ${where}${sidebands.length > 0 ? estimate : ''}.`;
}

export const FIGURE_TITLES = { punzi: "Punzi's figure", ams: 'AMS', 's/sqrt(s+b)': 'S/√(S+B)' };

export const figureTitle = (figure: string): string =>
  Object.entries(FIGURE_TITLES).find(([name]) => name === figure.toLowerCase())?.[1] ??
  figure.replace(/^punzi=/i, `${FIGURE_TITLES.punzi} for a = `);

/** Whether a text is meant as a figure of merit. Its formula is checked when it is compiled. */
export const isFigure = (text: string): boolean => /^(punzi(=.*)?|ams)$|\b(eff_|sigma_)?[sb]\b/i.test(text);

/** Whether a metric is one of these rules. */
export const isPointMetric = (name: string): boolean => isFigure(name) || name.startsWith('mistag=');

export function parseWorkingPoint(typed: string): WorkingPoint {
  const text = typed.trim();
  if (text === 'significance' || text === 'auto') return { kind: text };
  if (isFigure(text)) return { kind: 'figure', figure: text };
  const [, kind, digits] = /^(?:(efficiency|mistag)=)?(.*)$/s.exec(text) as string[];
  const value = Number(digits);
  if (!(value > 0 && (value < 1 || (value === 1 && kind === 'efficiency'))))
    throw new InputError(
      'It must be "auto", "significance", "punzi", "ams", a formula of s and b, "efficiency=X", "mistag=X" or a score X, with X between 0 and 1.',
    );
  if (kind === 'mistag') return { kind, rate: value };
  return kind === 'efficiency' ? { kind, efficiency: value } : { kind: 'score', score: value };
}

export function workingPointText(point: WorkingPoint): string {
  if (point.kind === 'score') return String(point.score);
  if (point.kind === 'figure') return point.figure;
  if (point.kind === 'mistag') return `mistag=${point.rate}`;
  return point.kind === 'efficiency' ? `efficiency=${point.efficiency}` : point.kind;
}
