// How figures look on paper. No result depends on it.
import { z } from 'zod';

export const FIGURE_MM = { least: 50, most: 400 };
const length = z.number().min(FIGURE_MM.least).max(FIGURE_MM.most);
const words = z.string().max(100).default('');

export const figureStyleSchema = z.object({
  experiment: words,
  /** Such as Preliminary or Simulation. */
  status: words,
  /** A bare number is in TeV, and a bare luminosity in inverse femtobarns. */
  energy: words,
  luminosity: words,
  /** In millimetres. Null keeps a figure's size in the window. */
  size: z.object({ width: length, height: length }).nullable().default(null),
});
export type FigureStyle = z.infer<typeof figureStyleSchema>;

export const LABEL_PARTS = ['experiment', 'status', 'energy', 'luminosity'] as const;

/** The label's right-hand side, as ROOT spells it. */
export function runConditions({ energy, luminosity }: FigureStyle): string {
  const withUnit = (text: string, unit: string): string =>
    /^[\d.,]+$/.test(text) ? `${text} ${unit}` : text;
  const beams = /^\d/.test(energy) ? `#sqrt{s} = ${withUnit(energy, 'TeV')}` : energy;
  return [beams, withUnit(luminosity, 'fb^{-1}')].filter(Boolean).join(', ');
}
