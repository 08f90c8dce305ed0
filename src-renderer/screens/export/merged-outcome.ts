import type { Applied } from '../../../src-main/contract/data/views.ts';
import { counted, listed } from '../../../src-main/contract/wording.ts';
import type { CallInput } from '../../session/client.ts';
import { formatCount } from '../../theme/format.ts';
import type { Outcome } from './apply.svelte.ts';

/** What the panel says once it has written one file. */
export function mergedOutcome(
  { rows, scored, signal, trees, files, notes, explained }: Applied,
  { threshold, ids }: CallInput<'applyModel'>,
): Outcome {
  const cut = typeof threshold === 'number' ? `the cut at ${threshold}` : ids && "the model's cut";
  const others = scored < rows ? '; the others fail the preselection' : '';
  const passing = cut ? ` ${formatCount(signal)} pass ${cut}.` : '';
  return {
    lines: [
      `${explained ? 'Explained' : 'Scored'} ${formatCount(scored)} of ${counted(rows, 'row')}${others}.${passing}`,
      ...(trees.length > 0 ? [`Read ${listed(trees)}`] : []),
      ...notes,
      ...(explained?.notes ?? []),
      ...files.map((file) => `Wrote ${file}`),
    ],
    failures: [],
  };
}
