import type { Edit } from '../../src-main/contract/data/edits.ts';
import { InputError } from '../../src-main/contract/errors.ts';
import { navigation } from './navigation.svelte.ts';
import { session } from './session.svelte.ts';

/** A fix is made from the analysis on the screen, so it would undo an edit that was still on its way. */
export async function applyFix(edit: Edit): Promise<void> {
  const shown = session.analysis;
  await session.edit((analysis) => {
    if (analysis !== shown) throw new InputError('The analysis has just changed. Try again.');
    return edit;
  });
  if (edit.reweighting) Object.assign(navigation, { step: 'data', toReweighting: true });
}
