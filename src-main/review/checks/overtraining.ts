import { sum } from 'd3-array';
import { shareInterval, totalOf } from '../../statistics/cuts.ts';
import { effectiveCount } from '../../statistics/scores.ts';
import type { Performance } from '../../contract/performance.ts';
import { learnerChoice, type ModelResult } from '../../contract/runs/train.ts';
import type { Finding } from '../../contract/findings.ts';
import { findLearner, learners } from '../../learners/index.ts';
import { type Check, NO_TEST_EVENTS, type Subject } from '../check.ts';

/** A gap is flagged when it is both this many standard errors and this large. */
const FLAGGED = { sigmas: 3, gap: 0.01 };
const FLAGGED_P = 0.001;
/** It has done harm where unseen events are misjudged this many times as often as their scores promise. */
const OVERCONFIDENT = 1.2;

/** For the first of these settings that a learner has, the factor that makes it learn less detail. */
const SIMPLER: Record<string, number> = { depth: 0.5, c: 0.25, k: 2, epochs: 0.5 };

export function simplerModel({ result, analysis }: Subject<ModelResult>): Finding['fixes'] {
  if (!learners.some(({ name }) => name === result.learner)) return [];
  const declarations = findLearner(result.learner).settings;
  for (const [name, factor] of Object.entries(SIMPLER)) {
    const setting = declarations[name];
    if (setting?.type !== 'integer' && setting?.type !== 'number') continue;
    const current = Number(result.settings[name] ?? setting.default);
    const scaled = setting.type === 'integer' ? Math.ceil(current * factor) : current * factor;
    const value = Math.min(Math.max(scaled, setting.min), setting.max);
    if (value === current) continue;
    const settings = { ...learnerChoice(analysis, result.learner).settings, [name]: value };
    return [
      {
        label: `Set ${name} to ${value}`,
        edit: { settings: { ...analysis.settings, [result.learner]: settings } },
      },
    ];
  }
  return [];
}

/** The share of events on the wrong side of 0.5, and what true probabilities with these values would give. */
function mistakes(
  { scores, cuts }: Performance,
  balanced: boolean,
): { made: number; least: number; promised: number } {
  const bins = scores.signal.weight.length;
  const both = totalOf(cuts.signal.weight) + totalOf(cuts.background.weight);
  let [made, promised, squares] = [0, 0, 0];
  for (const name of ['signal', 'background'] as const) {
    const total = balanced ? 2 * totalOf(cuts[name].weight) : both;
    const { weight } = scores[name];
    made += sum(name === 'signal' ? weight.slice(0, bins / 2) : weight.slice(bins / 2)) / total;
    promised += sum(weight, (own, bin) => (own * Math.min(bin + 0.5, bins - bin - 0.5)) / bins) / total;
    squares += totalOf(cuts[name].weightSquared) / total ** 2;
  }
  return { made, least: shareInterval(made, effectiveCount(1, squares))[0], promised };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** Any flexible model does better on its own events. That is a warning only if its scores mislead on unseen ones. */
export const overtraining: Check = (subject) => {
  const { train, test, settings, overtraining: tests } = subject.result;
  if (!test || !tests) return [NO_TEST_EVENTS];
  const { aucGap, signal, background } = tests;
  const isUnlikely =
    aucGap.value > FLAGGED.sigmas * aucGap.error || Math.min(signal.p, background.p) < FLAGGED_P;
  if (!isUnlikely || aucGap.value < FLAGGED.gap) return [];
  const evidence =
    `The model does better on its training events (AUC ${train.auc.toFixed(3)}) than on the test events ` +
    `(${test.auc.toFixed(3)}), by ${aucGap.value.toFixed(3)} ± ${aucGap.error.toFixed(3)}. Kolmogorov-Smirnov p is ` +
    `${signal.p.toPrecision(2)} for signal and ${background.p.toPrecision(2)} for background.`;
  const { made, least, promised } = mistakes(test, settings.balance !== 'none');
  const matters = least > OVERCONFIDENT * promised;
  const message = matters
    ? `The model is overtrained: it misjudges ${percent(made)} of the test events, where its scores promise ` +
      `${percent(promised)}. A simpler one should do better. ${evidence} The test figures still hold.`
    : `The gap between the training AUC (${train.auc.toFixed(3)}) and the test AUC (${test.auc.toFixed(3)}) is harmless, ` +
      'as the scores are not overconfident. Take yields from the test events only, or set ensemble to kfold.';
  const fixes = matters ? simplerModel(subject) : [];
  return [{ kind: 'overtraining', columns: [], message, handled: !matters, fixes }];
};
