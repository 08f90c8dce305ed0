import { range } from 'd3-array';
import { partOf } from '../../contract/progress.ts';
import { estimateText } from '../../contract/wording.ts';
import { kFolds } from '../../frames/folds.ts';
import { eliminate, eliminationCurve, sizesFrom } from '../elimination.ts';
import { sampleFrame } from '../../frames/sampling.ts';
import { wrapperOf } from '../wrapper.ts';
import { defineSelector, namesOf, wrapperSettings } from './selector.ts';

export const rfe = defineSelector({
  name: 'rfe',
  title: 'Elimination',
  summary: 'Recursive feature elimination: trains, drops the least important features, and repeats.',
  settings: {
    ...wrapperSettings({ events: 50_000, folds: 5 }),
    step: {
      type: 'number',
      label: 'Step',
      help: 'The share dropped in each round while more than 25 are left. After that they go one at a time.',
      default: 0.2,
      min: 0.001,
      max: 0.9,
    },
    keep: {
      type: 'choice',
      label: 'Keep',
      help: 'The smallest set within one standard error of the best, or the best itself.',
      default: 'smallest',
      choices: ['smallest', 'best'],
    },
  },
  select(given, settings, { design, seed, metric, delegate, report, show }) {
    const { frame, notes } = sampleFrame(given, settings.events, seed);
    const wrapper = wrapperOf(design, frame, { seed, metric, delegate });
    const candidates = range(frame.columns.length);
    const sizes = sizesFrom(candidates.length, settings.step);
    const folds = kFolds(settings.folds, seed).map((fold) => ({ fold, candidates }));
    const curve = eliminationCurve(wrapper, folds, sizes, { report: partOf(report, 0, 0.8), show });

    const [best, withinError] = [curve.best.size, curve.withinError];
    const chosen = settings.keep === 'best' ? best : withinError;
    const { left, plot } = eliminate(wrapper, candidates, curve, chosen, partOf(report, 0.8, 1));
    notes.push(
      `The best ${wrapper.metric.title}, ${estimateText(curve.best.auc)}, is with ${best} features, and ${withinError} come within one standard error of it.`,
    );
    return { selected: namesOf(frame, left), plot, notes };
  },
});
