import { ROC_FORMS } from '../../plots/roc.ts';
import { navigation } from '../../session/navigation.svelte.ts';

export type Events = 'test' | 'train' | 'outOfFold';

export const EVALUATE_TABS = ['overview', 'cut', 'validation', 'variables', 'inside', 'review'] as const;

/** Kept while the user is on another step. */
class View {
  tab = $state<(typeof EVALUATE_TABS)[number]>('overview');
  events = $state<Events>('test');
  /** Plots show the raw decision score. */
  raw = $state(false);
  /** The scores and the confusion matrix show every overlaid model. */
  compares = $state(false);
  measure = $state<'rows' | 'weight'>('rows');
  rocForm = $state.raw(ROC_FORMS[0]);
  band = $state<'none' | 'resampled' | 'refits'>('resampled');
  folds = $state(5);
  repeats = $state(1);
  variables = $state({ column: '', first: '', second: '' });
}

export const view = new View();

export function showEvaluation(tab: View['tab']): void {
  view.tab = tab;
  navigation.step = 'evaluate';
}

/** The name that was picked, while this model has it, and otherwise the first. */
export const chosenName = (picked: string, names: string[]): string =>
  names.includes(picked) ? picked : names[0];
