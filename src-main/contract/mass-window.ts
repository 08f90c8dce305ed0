// A signal window in one variable, and the sidebands beside it.
import { z } from 'zod';
import { quoteName } from './expressions.ts';

/** It holds its low end, and not its high one. */
export const intervalSchema = z
  .tuple([z.number(), z.number()])
  .refine(([low, high]) => low < high, 'A range must start below its end.');
export type Interval = z.infer<typeof intervalSchema>;

export const massWindowSchema = z.object({
  variable: z.string(),
  window: intervalSchema,
  sidebands: z.array(intervalSchema),
});
export type MassWindow = z.infer<typeof massWindowSchema>;

export const intervalText = ([low, high]: Interval): string => `${low} to ${high}`;

export const intervalExpression = (variable: string, [low, high]: Interval): string =>
  `${quoteName(variable)} >= ${low} && ${quoteName(variable)} < ${high}`;

export const windowExpression = ({ variable, window }: MassWindow): string =>
  intervalExpression(variable, window);

/** Without sidebands nothing passes it. */
export const sidebandsExpression = ({ variable, sidebands }: MassWindow): string =>
  sidebands.map((sideband) => `(${intervalExpression(variable, sideband)})`).join(' || ') || '0';

export const overlap = (first: Interval, second: Interval): boolean =>
  first[0] < second[1] && second[0] < first[1];

/** The sidebands give way to a new window. */
export function withWindow<T extends MassWindow>(marked: T, window: Interval): T {
  const sidebands = marked.sidebands
    .flatMap(([low, high]): Interval[] => [
      [low, Math.min(high, window[0])],
      [Math.max(low, window[1]), high],
    ])
    .filter(([low, high]) => low < high);
  return { ...marked, window, sidebands };
}

/** A new sideband replaces those on its side of the window, and ends where the window begins. */
export function withSideband<T extends MassWindow>(marked: T, sideband: Interval): T {
  const added = withWindow({ ...marked, sidebands: [sideband] }, marked.window).sidebands;
  const isBelow = ([low]: Interval): boolean => low < marked.window[0];
  const kept = marked.sidebands.filter((own) => !added.some((other) => isBelow(other) === isBelow(own)));
  return { ...marked, sidebands: [...kept, ...added].sort((a, b) => a[0] - b[0]) };
}
