import type { Analysis } from '../../../../src-main/contract/analysis.ts';
import type { Edit } from '../../../../src-main/contract/data/edits.ts';
import { session } from '../../../session/session.svelte.ts';

/** Changes a column under its old name and renames it, as one edit or none. */
export function saveColumn(from: string, to: string, change: (analysis: Analysis) => Edit): Promise<void> {
  if (from === to) return session.edit(change);
  return session.editBy('renameColumns', (analysis) => ({ renames: [{ from, to }], edit: change(analysis) }));
}
