import type { LeftOut } from '../../contract/analysis.ts';
import { quoteName } from '../../contract/expressions.ts';
import { listed } from '../../contract/wording.ts';
import type { Events } from '../events/events.ts';
import { type Profile, profilesOf } from '../events/profile.ts';
import { columnsBehind } from '../recipe.ts';
import { mayBeSerial, suspicionOf } from './names.ts';

type Verdict = Omit<LeftOut, 'column'> | null;

const leak = (reason: string): Verdict => ({ kind: 'leak', reason });

export const GIVES_AWAY = 'tells the classes apart perfectly by itself';

/** Judges columns by their names and their part in the analysis, without reading them. */
function nameScreen(events: Events): (column: string) => Verdict {
  const { analysis, schema } = events;
  const { label, weight, samples, eventId } = analysis;
  const weights = [weight, ...samples.map((sample) => sample.weight)].filter((text) => text !== null);
  const roles: [Set<string>, string][] = [
    [columnsBehind(analysis, label ? [quoteName(label.column)] : []), 'decides the label'],
    [columnsBehind(analysis, weights), 'is part of the weight'],
    [new Set(eventId), 'identifies the event'],
  ];
  const own = (column: string): Verdict => {
    const { stored, absentFrom = [] } = schema.columns.get(column) ?? {};
    const reason =
      roles.find(([columns]) => columns.has(column))?.[1] ??
      (stored ? (suspicionOf(column) ?? suspicionOf(stored)) : null);
    if (reason) return leak(reason);
    return absentFrom.length > 0
      ? { kind: 'absent', reason: `is not in every file of ${listed(absentFrom)}` }
      : null;
  };
  return (column) => {
    const behind = schema.columns.get(column)?.stored
      ? [column]
      : columnsBehind(analysis, [quoteName(column)]);
    for (const input of behind) {
      const verdict = own(input);
      if (verdict)
        return input === column
          ? verdict
          : { ...verdict, reason: `is computed from ${input}, which ${verdict.reason}` };
    }
    return null;
  };
}

function valueVerdict(column: string, { constant, numbering, giveaway }: Profile): Verdict {
  if (constant !== null) {
    return {
      kind: 'constant',
      reason: Number.isNaN(constant) ? 'has no values' : `is always ${Number(constant.toPrecision(7))}`,
    };
  }
  if (numbering === 'counter') return leak('numbers the rows');
  if (numbering === 'serial' && mayBeSerial(column)) return leak('holds serial numbers');
  return giveaway === 'exact' ? leak(GIVES_AWAY) : null;
}

/** Those of the columns that would be unfair or useless as features, each with the reason. */
export async function screenColumns(events: Events, columns: readonly string[]): Promise<LeftOut[]> {
  const byName = nameScreen(events);
  const named = new Map(columns.map((column) => [column, byName(column)]));
  const profiles = await profilesOf(
    events,
    columns.filter((column) => named.get(column)?.kind !== 'absent'),
  );
  // A correction looked up by a truth variable carries that truth, whatever it is called.
  const suspects = new Map(
    [...profiles].filter(([column]) => named.get(column)).map(([column, { pattern }]) => [pattern, column]),
  );
  return columns.flatMap((column) => {
    const profile = profiles.get(column);
    const twin = profile?.pattern ? suspects.get(profile.pattern) : undefined;
    const verdict =
      named.get(column) ??
      (profile && valueVerdict(column, profile)) ??
      (twin && leak(`changes in step with ${twin}, which ${named.get(twin)?.reason}`));
    return verdict ? [{ column, ...verdict }] : [];
  });
}
