import { groups } from 'd3-array';
import type { Analysis, LeftOut } from '../../contract/analysis.ts';
import { columnRoles, type Edit, setFeatures } from '../../contract/data/edits.ts';
import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { targetColumn } from '../../contract/target.ts';
import { listed } from '../../contract/wording.ts';
import { columnsBehind, storedBehind } from '../../expressions/recipe.ts';
import type { Events } from '../../selection/events.ts';
import { profilesOf } from '../profile.ts';
import { suspicionOf, weightHint } from '../../selection/names.ts';
import { GIVES_AWAY, IN_TARGET, screenColumns } from '../guesses/screening.ts';
import { note, problem } from './finding.ts';

/** These follow from keeping such a column among the features. */
const CONSEQUENCES: Record<LeftOut['kind'], string> = {
  leak: 'A model that uses such a column scores well here and fails on new data.',
  constant: 'Nothing can be learnt from it.',
  absent: 'Its absence alone would tell the samples apart.',
  variation: 'Real data have no such column.',
};

function leaveOut(analysis: Analysis, entries: LeftOut[]): Edit {
  const columns = entries.map(({ column }) => column);
  return {
    ...setFeatures(analysis, columns, false),
    leftOut: [...analysis.leftOut.filter(({ column }) => !columns.includes(column)), ...entries],
  };
}

/** One finding for the columns that share a reason, and one for all the constants. */
function describe(analysis: Analysis, entries: LeftOut[], handled: boolean): Finding[] {
  return groups(entries, ({ kind, reason }) => (kind === 'constant' ? kind : reason)).map(([, same]) => {
    const [{ kind, reason }] = same;
    const columns = same.map(({ column }) => column);
    const several = columns.length > 1;
    const claim = several
      ? `Each of ${listed(columns)} ${kind === 'constant' ? 'has one value at most' : reason}`
      : `${columns[0]} ${reason}`;
    if (handled) {
      const label = kind === 'absent' ? 'Use anyway, as missing there' : 'Use anyway';
      const use = (label: string, own: string[]): Finding['fixes'][number] => ({
        label,
        edit: setFeatures(analysis, own, true),
      });
      // All the parts of a target together would give it away.
      const fixes =
        several && reason === IN_TARGET
          ? columns.map((name) => use(`Use ${name}`, [name]))
          : [use(label, columns)];
      return note(kind, columns, `${claim}, so it is left out of the features.`, ...fixes);
    }
    const leave = { label: several ? 'Leave them out' : 'Leave it out', edit: leaveOut(analysis, same) };
    return problem(kind, columns, `${claim}, and is among the features. ${CONSEQUENCES[kind]}`, leave);
  });
}

/** In true over measured energy, the measured one is a fair feature. Only all the parts together tell the target. */
function givesTargetAway(analysis: Analysis): boolean {
  const column = targetColumn(analysis);
  const used = columnsBehind(analysis, analysis.features.map(quoteName));
  return column !== null && storedBehind(analysis, [quoteName(column)]).every((name) => used.has(name));
}

/** Columns that were left out unasked, and features that should be. */
export async function* columnFindings(events: Events): AsyncIterable<Finding> {
  const { analysis } = events;
  const roleOf = columnRoles(analysis);
  const suspect = await screenColumns(events, analysis.features);
  const known = new Set(suspect.map(({ column }) => column));
  const unjudged = analysis.features.filter((name) => !known.has(name));
  for (const [column, { giveaway }] of await profilesOf(events, unjudged))
    if (giveaway === 'touching') suspect.push({ column, kind: 'leak', reason: GIVES_AWAY });
  yield* describe(
    analysis,
    givesTargetAway(analysis) ? suspect : suspect.filter(({ reason }) => !reason.endsWith(IN_TARGET)),
    false,
  );
  // That the weight or the ID is no feature goes without saying.
  const ignored = analysis.leftOut.filter(({ column }) => roleOf(column) === 'ignored');
  yield* describe(analysis, ignored, true);
  for (const column of unjudged.filter((name) => events.column(name).stored && weightHint(name))) {
    const edit = leaveOut(analysis, [{ column, kind: 'leak', reason: 'is named like a weight' }]);
    const message = `${column} is named like a weight, but its values are not a weight's, so it is a feature.`;
    yield note('weights', [column], message, { label: 'Leave it out', edit });
  }
}

/** Text is never a feature, but a formula could make it one. */
export function textLeaks({ analysis, columns }: Events): Finding[] {
  const roleOf = columnRoles(analysis);
  return columns.flatMap(({ name, type }) => {
    const reason = type === 'text' && roleOf(name) === 'ignored' && suspicionOf(name);
    return reason ? note('leak', [name], `${name} ${reason}. It holds text, and is no feature.`) : [];
  });
}
