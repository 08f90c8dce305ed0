// Yields that are counted in a window. It changes no model, so it is applied to scores that are already there.
import type { Analysis } from '../analysis.ts';
import { InputError } from '../errors.ts';
import { quoteName } from '../expressions.ts';
import type { CutTable } from '../performance.ts';
import type { CountingWindow } from '../working-points.ts';
import { runKind, type RunRequest } from './kind.ts';
import { ofModel, onOwnEvents, study } from './studies.ts';

/** The auxiliary column that holds the window's condition, or the variable of its range. */
export const WINDOW_COLUMN = '(window)';

export function withWindowColumn(analysis: Analysis): Analysis {
  const { window } = analysis.evaluation;
  if (window === undefined) return analysis;
  const expression = typeof window === 'string' ? window : quoteName(window.variable);
  return { ...analysis, formulas: [...analysis.formulas, { name: WINDOW_COLUMN, expression }] };
}

/** Has a request read the window, if there is one, from an analysis that has its column. */
export function inWindow<Input>(
  { evaluation: { window } }: Analysis,
  request: RunRequest<Input>,
  isWanted = true,
): RunRequest<Input & { window?: CountingWindow }> {
  if (window === undefined || !isWanted) return request as RunRequest<Input & object>;
  return {
    ...request,
    input: { ...request.input, window },
    auxiliary: [...(request.auxiliary ?? []), WINDOW_COLUMN],
  };
}

/** A model's tables of cuts, with only the window's events in them. */
export const windowYields = runKind<{ train: CutTable; test: CutTable | null }>()({
  ...study,
  version: 1,
  title: 'Counting in the window',
  options: ofModel,
  adjust: withWindowColumn,
  request(analysis) {
    if (analysis.evaluation.window === undefined) throw new InputError('There is no window to count in.');
    return { ...inWindow(analysis, onOwnEvents(analysis, {})), byProcess: true };
  },
});
