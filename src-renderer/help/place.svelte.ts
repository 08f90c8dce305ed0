import type { Step } from '../session/navigation.svelte.ts';

const PAGE_OF_STEP: Record<Step, string> = {
  data: 'data.md',
  features: 'features.md',
  train: 'training.md',
  evaluate: 'evaluation.md',
  export: 'exports.md',
};

/** It outlives the dialog, so that a reader can try something and come back to the same line. */
export const help = $state({ shown: false, link: '', scroll: 0 });

/** The first time, it opens on the page about `step`, or without one on the tutorial. */
export function showHelp(step?: Step): void {
  help.link ||= step ? PAGE_OF_STEP[step] : 'tutorial.md';
  help.shown = true;
}
