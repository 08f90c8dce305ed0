import type { Finding } from '../../contract/findings.ts';
import type { Events } from '../events/events.ts';
import { profilesOf } from '../events/profile.ts';
import { findSentinels, mayHoldSentinel, withSentinel } from '../guesses/sentinels.ts';
import { listed } from '../wording.ts';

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
