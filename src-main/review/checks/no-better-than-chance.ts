import { balancedAccuracyAt, cutIndex } from '../../statistics/cuts.ts';
import { type Check, NO_TEST_EVENTS } from '../check.ts';

/** One-sided, at 2.5%. */
const SIGMAS = 1.96;

export const noBetterThanChance: Check = ({ result: { test }, analysis }) => {
  if (!test) return [NO_TEST_EVENTS];
  const { value, error } = balancedAccuracyAt(test.cuts, cutIndex(test.cuts, 0.5));
  if (value - 0.5 > SIGMAS * error) return [];
  const message =
    `The balanced accuracy on the test events, ${value.toFixed(3)} ± ${error.toFixed(3)}, is not significantly ` +
    'above the 0.5 of guessing. Check the labels, then try more features or more events.';
  const fixes =
    analysis.chosen === null
      ? []
      : [{ label: `Tick all ${analysis.features.length} features`, edit: { chosen: null } }];
  return [{ kind: 'no-separation', columns: [], message, handled: false, fixes }];
};
