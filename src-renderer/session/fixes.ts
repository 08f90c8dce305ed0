import type { Edit } from '../../src-main/contract/data/edits.ts';
import { InputError } from '../../src-main/contract/errors.ts';
import { call } from './client.ts';
import { models } from './models.svelte.ts';
import { navigation } from './navigation.svelte.ts';
import { startRun } from './runs.svelte.ts';
import { session } from './session.svelte.ts';

/** A fix is made from the analysis on the screen, so it would undo an edit that was still on its way. */
export async function applyFix(edit: Edit, retrains = false): Promise<void> {
  const [shown, run] = [session.analysis, models.focused?.run];
  await session.edit((analysis) => {
    if (analysis !== shown) throw new InputError('The analysis has just changed. Try again.');
    return edit;
  });
  if (edit.reweighting) Object.assign(navigation, { step: 'data', toReweighting: true });
  // A model from a file cannot be trained again, so the analysis's learner takes its place.
  if (retrains)
    await models.follow(run?.canRefit ? call('repeatRun', { id: run.id }) : startRun('train', {}));
}
