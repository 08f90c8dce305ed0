// A column `xsec` or `k_factor` is a constant. If nothing uses it, it was surely meant to change the yields.
import type { Sample } from '../../contract/analysis.ts';
import { splitUnit } from '../../contract/sample-table.ts';
import { columnsBehind } from '../../expressions/recipe.ts';
import type { Events } from '../../selection/events.ts';
import { compact } from '../../selection/names.ts';
import { sampleWeights } from '../../selection/weights.ts';
import type { SampleRow } from './rows.ts';
import { unitIn } from './units.ts';

const UNIT = '(in|per|1)?(inv|inverse|i)?([afpnuμm]b|\\p{L}+barns?)(1|inv)?';
const titled = (names: string): RegExp => new RegExp(`^(${names})(${UNIT})?$`, 'u');

const CROSS_SECTION = titled('xs|xsecs?|xsect|xsections?|sigma|σ|crosssec|crosssections?');
const LUMINOSITY = titled('(int|integrated)?lumi(nosity)?|l|lint');
const SUM = titled('(total|gen|genevent)?sum(of)?(gen|event|mc)?(w|weights?)|sow');
const COUNT = titled('(n|num|numberof|total)(gen|generated|(gen|generated|total)?(events|evts?))');
const FACTOR = titled(
  'kf|kfac|kfactor|(gen)?filt(er)?eff(iciency)?|br|branching(ratio|fraction)|sf|scale|scalefactor|norm|normali[sz]ation',
);
const WEIGHT = titled('weights|(event|evt|mc)weights?|weight(expr|expression|formula|string)');
const CUT = titled('cuts|(pre)?selections?|cut(expr|expression|formula|string)');

type Constant = NonNullable<Sample['constants']>[number];

/** What to do about a constant that would be passed over. `hasTotals` is whether the files record what was generated. */
function remedyFor(
  { name, value }: Constant,
  { role, scale, weight, cut }: SampleRow['sample'],
  hasTotals: boolean,
): string | undefined {
  const title = compact(splitUnit(name)[0].normalize('NFKC'));
  if (CUT.test(title) && cut === undefined && /[<>=!&|]/.test(String(value)))
    return 'To cut the samples, call it cut';
  if (role === 'data') return undefined;
  if (WEIGHT.test(title) && weight === null) return 'To weight the samples, call it weight';
  if (FACTOR.test(title) && /\d/.test(String(value)) && Number(value) !== 1)
    return 'Make it a factor of the weight or, if the yields are right without it, give it another title';

  const unit = unitIn(name)?.symbol;
  const call = (column: string, inverse = ''): string =>
    `To scale the samples, call it ${column}${unit ? ` [${unit}${inverse}]` : ''}`;
  if (scale.kind === 'factor')
    return CROSS_SECTION.test(title) && scale.factor === 1 ? call('cross_section') : undefined;
  if (LUMINOSITY.test(title) && scale.luminosity === 1) return call('luminosity', '-1');
  if (scale.sumOfWeights !== null) return undefined;
  if (SUM.test(title)) return call('sum_of_weights');
  return COUNT.test(title) && !hasTotals
    ? 'Give the sum_of_weights, which is the number of generated events only if they are unweighted'
    : undefined;
}

export function refuseIdleConstants(events: Events, rows: SampleRow[]): void {
  const { analysis, sources } = events;
  const { samples, cuts, parameter } = analysis;
  const expressions = [
    ...sampleWeights(events),
    ...samples.map(({ cut }) => cut),
    ...cuts.map(({ expression }) => expression),
  ].filter((text) => typeof text === 'string');
  const used = new Set([...columnsBehind(analysis, expressions), parameter?.name]);
  const unrecorded = new Set(
    sources.flatMap(({ sample, table }) => (table.info.totals?.length ? [] : samples[sample].name)),
  );
  for (const { sample, refusal } of rows) {
    for (const constant of sample.constants?.filter(({ name }) => !used.has(name)) ?? []) {
      const remedy = remedyFor(constant, sample, !unrecorded.has(sample.name));
      if (remedy) throw refusal(constant.name, `It is a constant that no weight or cut uses. ${remedy}.`);
    }
  }
}
