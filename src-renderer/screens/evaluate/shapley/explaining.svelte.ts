import { wantedEventSchema } from '../../../../src-main/contract/runs/shapley.ts';
import { remembered } from '../../../session/remembered.svelte.ts';

export const explaining = remembered('evaluate.shapley', {
  /** The one whose dependence is drawn. */
  feature: '',
  /** Set while the dialog that explains it is open. */
  event: wantedEventSchema.nullable().catch(null),
});
