import { z } from 'zod';
import { remembered } from './remembered.svelte.ts';

const step = z.enum(['data', 'features', 'train', 'evaluate', 'export']).catch('data');
export type Step = z.infer<typeof step>;

export const navigation = remembered('navigation', {
  step,
  /** A fix has asked the Data step for its reweighting. */
  toReweighting: false,
});
