import type { Analysis } from '../../../../src-main/contract/analysis.ts';
import type { Edit } from '../../../../src-main/contract/data/edits.ts';
import { call, editsSettled } from '../../../session/client.ts';
import { session } from '../../../session/session.svelte.ts';

/** Changes a column under its old name and renames it, as one edit or none. */
export async function saveColumn(
  from: string,
  to: string,
  change: (analysis: Analysis) => Edit,
): Promise<void> {
  if (from === to) return session.edit(change);
  await editsSettled();
  await call('renameColumns', { renames: [{ from, to }], edit: change(session.analysis) });
}
