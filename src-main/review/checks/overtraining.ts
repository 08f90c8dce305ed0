import { learnerChoice } from '../../contract/runs/train.ts';
import type { Finding } from '../../contract/findings.ts';
import { findLearner, learners } from '../../learners/index.ts';
import type { Check, Subject } from '../check.ts';

/** A gap is flagged when it is both this many standard errors and this large. */
const FLAGGED = { sigmas: 3, gap: 0.01 };
const FLAGGED_P = 0.001;

/** For the first of these settings that a learner has, the factor that makes it learn less detail. */
const SIMPLER: Record<string, number> = { depth: 0.5, c: 0.25, k: 2, epochs: 0.5 };

function simplerModel({ result, analysis }: Subject): Finding['fixes'] {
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

export const overtraining: Check = (subject) => {
  const { train, test, overtraining: tests } = subject.result;
  if (!test || !tests) return [];
  const { aucGap, signal, background } = tests;
  const isUnlikely =
    aucGap.value > FLAGGED.sigmas * aucGap.error || Math.min(signal.p, background.p) < FLAGGED_P;
  if (!isUnlikely || aucGap.value < FLAGGED.gap) return [];
  const message =
    `The model does better on its training events (AUC ${train.auc.toFixed(3)}) than on the test events ` +
    `(${test.auc.toFixed(3)}), by ${aucGap.value.toFixed(3)} ± ${aucGap.error.toFixed(3)}. Kolmogorov-Smirnov p is ` +
    `${signal.p.toPrecision(2)} for signal and ${background.p.toPrecision(2)} for background. ` +
    'The test figures still hold, but never take efficiencies or yields from the training events.';
  return [{ kind: 'overtraining', columns: [], message, handled: false, fixes: simplerModel(subject) }];
};
