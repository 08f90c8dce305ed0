import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { counted, listed } from '../../contract/wording.ts';
import { cutArray, loadArray } from '../events/arrays.ts';
import type { Events } from '../events/events.ts';
import { profilesOf } from '../events/profile.ts';
import { inSlices } from '../events/slices.ts';
import { findSentinels, mayHoldSentinel, withSentinel } from '../guesses/sentinels.ts';
import { columnsBehind, enabledCuts, sentinelsOf } from '../recipe.ts';
import { handlesMissing } from './absences.ts';

export async function sentinelFindings(events: Events): Promise<Finding[]> {
  const { analysis } = events;
  const { sentinels } = analysis;
  const found = findSentinels(await profilesOf(events, analysis.features.filter(mayHoldSentinel(analysis))));
  return [
    ...[...found].map(([value, columns]) => ({
      kind: 'sentinel',
      columns,
      message: `${value} piles up apart from the other values of ${listed(columns)}. It probably stands for "missing", but is taken as a number.`,
      handled: false,
      fixes: [
        { label: `Treat ${value} as missing`, edit: { sentinels: withSentinel(sentinels, value, columns) } },
      ],
    })),
    ...sentinels.map((sentinel) => ({
      kind: 'sentinel',
      columns: sentinel.columns ?? [],
      message: `${sentinel.value} is treated as missing in ${sentinel.columns ? listed(sentinel.columns) : 'every column'}.`,
      handled: true,
      fixes: [
        {
          label: `Treat ${sentinel.value} as a number`,
          edit: { sentinels: sentinels.filter((other) => other !== sentinel) },
        },
      ],
    })),
  ];
}

/** A veto such as `jet_pt < 30` is meant to keep the events with no jet, but a comparison with a missing value fails. */
export async function cutsOnSentinels(events: Events): Promise<Finding[]> {
  const { analysis } = events;
  const findings: Finding[] = [];
  for (const cut of enabledCuts(analysis).filter((text) => !handlesMissing(text))) {
    const columns = [...columnsBehind(analysis, [cut])].filter(
      (name) => sentinelsOf(analysis, name, events.schema.stored.has(name)).length > 0,
    );
    if (columns.length === 0) continue;
    const passes = await loadArray(events, cutArray(cut));
    const passesAsRead = await loadArray(events.edited({ sentinels: [] }), cutArray(cut));
    let lost = 0;
    await inSlices(0, passes.length, (from, to) => {
      for (let row = from; row < to; row++) lost += passesAsRead[row] & ~passes[row];
    });
    if (lost === 0) continue;
    const kept = `(${cut}) || !present(${columns.map(quoteName).join(', ')})`;
    const cuts = analysis.cuts.map((other) =>
      other.expression === cut ? { ...other, expression: kept } : other,
    );
    findings.push({
      kind: 'sentinel',
      columns,
      message: `The cut ${cut} drops ${counted(lost, 'row')} only because a sentinel in ${listed(columns)} is missing. To keep them, cut on ${kept}.`,
      handled: false,
      fixes: [{ label: 'Keep those rows', edit: { cuts } }],
    });
  }
  return findings;
}
