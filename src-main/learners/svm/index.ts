import type { SettingDeclarations } from '../../contract/settings.ts';
import type { Learner } from '../learner.ts';
import { fitLinear } from '../linear/newton.ts';
import { eventsOf } from '../training-set.ts';
import { fitCalibrated } from './calibrate.ts';
import { solveDual } from './solver.ts';

const settings = {
  kernel: {
    type: 'choice',
    label: 'Kernel',
    help: 'A Gaussian (RBF) kernel gives a curved boundary. A linear one is fast at any size.',
    default: 'rbf',
    choices: ['rbf', 'linear'],
  },
  c: {
    type: 'number',
    label: 'Cost',
    help: 'The price of an event inside the margin. Higher follows the training events more closely.',
    default: 1,
    min: 1e-4,
    max: 1e4,
    search: { low: 0.1, high: 100, scale: 'log' },
  },
  gamma: {
    type: 'number',
    label: 'Gamma',
    help: 'How fast the RBF kernel falls with squared distance in scaled features. 0 is one over their number.',
    default: 0,
    min: 0,
    max: 1000,
    search: { low: 0.002, high: 1, scale: 'log' },
  },
  events: {
    type: 'integer',
    label: 'Most events',
    help: 'The RBF kernel trains on this many events at most, as its time grows with their square.',
    default: 50_000,
    min: 100,
    max: 1_000_000,
  },
} as const satisfies SettingDeclarations;

export const svm: Learner<typeof settings> = {
  name: 'svm',
  title: 'Support vector machine',
  summary: 'The widest margin between the classes, with calibrated scores. Strong on small, smooth problems.',
  settings,
  targets: ['binary', 'multiclass'],
  againstRest: true,
  scaling: 'gaussianise',
  needsPositiveWeights: true,
  maxEvents: ({ kernel, events }) => (kernel === 'rbf' ? events : Infinity),

  seconds({ rows, features }, { kernel, events }) {
    if (kernel === 'linear') return 1e-7 * rows * (features + 10);
    const used = Math.min(rows, events);
    return 2e-5 * used + 8e-12 * used * (4 * used + 2 * rows) * (features + 20);
  },

  fit(training, { kernel, c, gamma }, context) {
    const notes = new Set<string>();
    const predictor = fitCalibrated(training, context, (rows, report) => {
      const events = eventsOf({ ...training, rows });
      if (kernel === 'linear') return fitLinear('squared hinge', events, 1 / c, report);
      const solved = solveDual(events, c, gamma || 1 / events.inputs.length, report);
      if (!solved.converged) notes.add('The solver stopped before it converged. A lower c would help.');
      return solved.predictor;
    });
    return { classifier: { predictor }, notes: [...notes] };
  },
};
