// These checks ask whether a model separates the classes too well, or not at all.
import { estimateText, listed } from '../../contract/wording.ts';
import { balancedAccuracyAt, cutIndex } from '../../statistics/cuts.ts';
import { type Check, leaveOut, NO_TEST_EVENTS } from '../check.ts';

const SUSPICIOUS_AUC = 0.999;
/** A feature that reaches this alone is likely to be the label in disguise. */
const LEAKING_AUC = 0.99;

export const tooPerfect: Check = async (subject) => {
  const { test } = subject.result;
  if (!test) return [NO_TEST_EVENTS];
  if (test.auc < SUSPICIOUS_AUC) return [];
  const features = await subject.study('loneFeatures', { model: subject.model });
  const leaks = features.filter(({ auc }) => auc >= LEAKING_AUC).map(({ name }) => name);
  const best = `${features[0].name} alone reaches ${features[0].auc.toFixed(4)}`;
  const message =
    `A test AUC of ${test.auc.toFixed(4)} is suspiciously perfect. ` +
    (leaks.length > 0
      ? `${best}: check that it is measured, and is not truth, or what the samples were selected by.`
      : `No one feature explains it (${best}). Check that signal and background were selected and processed alike.`);
  const kind = leaks.length > 0 ? 'leak' : 'too-perfect';
  return [{ kind, columns: leaks, message, handled: false, fixes: leaveOut(subject, leaks) }];
};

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

/** The discriminant can look well while two of the classes are not told apart at all. */
export const lookAlike: Check = ({ result: { test } }) => {
  if (!test?.classes) return [NO_TEST_EVENTS];
  const { names, rocs } = test.classes;
  const pairs = rocs.flatMap(({ label, against, auc }) =>
    against !== null && label < against && auc.value - 0.5 <= SIGMAS * auc.error
      ? `${names[label]} and ${names[against]} (AUC ${estimateText(auc)})`
      : [],
  );
  if (pairs.length === 0) return [];
  const message = `The model does not tell these classes apart significantly: ${listed(pairs)}. Merge them, or add features in which they differ.`;
  return [{ kind: 'no-separation', columns: [], message, handled: false, fixes: [] }];
};
