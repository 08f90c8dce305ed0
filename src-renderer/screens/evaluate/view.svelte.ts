import { z } from 'zod';
import { foldCountSchema } from '../../../src-main/contract/runs/cross-validate.ts';
import { navigation } from '../../session/navigation.svelte.ts';
import { remembered } from '../../session/remembered.svelte.ts';

const EVENTS = ['test', 'train', 'outOfFold'] as const;
export type Events = (typeof EVENTS)[number];

export const view = remembered('evaluate', {
  tab: z
    .enum([
      'overview',
      'discriminant',
      'response',
      'cut',
      'fit',
      'validation',
      'variables',
      'inside',
      'review',
      'categories',
      'scan',
    ])
    .catch('overview'),
  events: z.enum(EVENTS).catch('test'),
  /** Plots show the raw decision score. */
  raw: false,
  /** The scores and the confusion matrix show every overlaid model. */
  compares: false,
  /** Of the confusion matrix. Null is weighted wherever there are weights. */
  measure: z.enum(['rows', 'weight']).nullable().catch(null),
  /** By its title. */
  rocForm: '',
  band: z.enum(['none', 'resampled', 'refits']).catch('resampled'),
  /** The class whose score and ROC curves are drawn, or none for each against the rest. */
  shownClass: '',
  /** What a regression's response is drawn against, and compared with. Empty is the default. */
  response: z.object({ column: z.string(), before: z.string() }).catch({ column: '', before: '' }),
  folds: foldCountSchema.catch(5),
  repeats: 1,
  variables: z
    .object({ column: z.string(), first: z.string(), second: z.string() })
    .catch({ column: '', first: '', second: '' }),
});

export function showEvaluation(tab: typeof view.tab): void {
  view.tab = tab;
  navigation.step = 'evaluate';
}

/** The name that was picked, while this model has it, and otherwise the first. */
export const chosenName = (picked: string, names: string[]): string =>
  names.includes(picked) ? picked : names[0];
