import { lasting, Query } from './query.svelte.ts';
import { session } from './session.svelte.ts';

const onceOpen = (): Record<string, never> | null => (session.hasSamples ? {} : null);

export const overview = lasting(() => new Query('overview', onceOpen));

// A fix replaces whole parts of the analysis, the ticked features among them.
export const dataFindings = lasting(
  () =>
    new Query('dataFindings', onceOpen, () => ({
      ...session.analysis,
      evaluation: null,
      figures: null,
      flat: null,
      networkPins: null,
      selectorSettings: null,
      settings: null,
    })),
);
