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
