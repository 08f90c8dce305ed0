import { quoteName } from '../../contract/expressions.ts';
import type { Finding } from '../../contract/findings.ts';
import { listed } from '../../contract/wording.ts';
import type { Events } from '../../selection/events.ts';
import { sampleWeights } from '../../selection/weights.ts';
import { columnsBehind, enabledCuts } from '../../expressions/recipe.ts';

/** The user has said what a missing value is to do. */
export const handlesMissing = (cut: string): boolean => /(Alt\$|present|isnan|finite)\s*\(/i.test(cut);

export function missingWeights(events: Events): Finding[] {
  const { analysis } = events;
  const { weight, samples } = analysis;
  const weights = sampleWeights(events);
  const lacking = samples.filter(({ role }, index) => role !== 'data' && weights[index] === null);
  if (weight === null || lacking.length === 0) return [];
  return [
    {
      kind: 'weights',
      columns: [...columnsBehind(analysis, [weight])],
      message: `The weight ${weight} is not in ${listed(lacking.map(({ name }) => name))}, whose events count 1 each.`,
      handled: true,
      fixes: [{ label: 'Use no weights', edit: { weight: null } }],
    },
  ];
}

export function cutsOnAbsentColumns(events: Events): Finding[] {
  const { analysis } = events;
  return enabledCuts(analysis).flatMap((expression) => {
    const absent = [...columnsBehind(analysis, [expression])]
      .map((name) => events.column(name))
      .filter(({ absentFrom }) => absentFrom.length > 0);
    if (absent.length === 0 || handlesMissing(expression)) return [];
    const [{ name, absentFrom }] = absent;
    const cuts = analysis.cuts.map((cut) => ({
      ...cut,
      enabled: cut.enabled && cut.expression !== expression,
    }));
    return {
      kind: 'absent',
      columns: absent.map((column) => column.name),
      message:
        `The cut ${expression} reads ${name}, which is not in every file of ${listed(absentFrom)}. ` +
        `A comparison with a missing value fails; Alt$(${quoteName(name)}, …) gives it a value there.`,
      handled: false,
      fixes: [{ label: 'Turn the cut off', edit: { cuts } }],
    };
  });
}
