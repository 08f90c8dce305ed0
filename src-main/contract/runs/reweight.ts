import { type Analysis, chosenFeatures, type Sample } from '../analysis.ts';
import { dataSamples, isFromData } from '../data/twins.ts';
import { InputError } from '../errors.ts';
import type { Sums } from '../histogram.ts';
import type { Estimate, TwoSampleTest } from '../performance.ts';
import { DEFAULT_CAP, type Reweighter, reweighterSchema, type Reweighting } from '../reweighting.ts';
import { EVERY_TARGET, runKind } from './kind.ts';

export interface BeforeAndAfter<T> {
  before: T;
  after: T;
}

export interface VariableClosure extends BeforeAndAfter<TwoSampleTest & { sums: Sums }> {
  name: string;
  low: number;
  high: number;
  target: Sums;
}

/** Each event's factor in here is from a model that never saw it. */
export interface Reweighted {
  /** Worst first, as they were. */
  variables: VariableClosure[];
  /** Of a fresh BDT that tells the two apart. */
  auc: BeforeAndAfter<Estimate>;
  effectiveEvents: BeforeAndAfter<number>;
  rows: Record<'from' | 'to', number>;
  /** The histogram is of their common logarithm. */
  factors: { least: number; most: number; capped: number; low: number; high: number; sums: Sums };
  /** The folds go by the event ID, so the saved model keeps them. Otherwise it is their average. */
  byEventId: boolean;
  /** Where the factors cannot be trusted, or did not do their work. */
  warnings: string[];
}

/** An AUC is flagged when it is both this many standard errors and this far above 0.5. */
const FLAGGED = { sigmas: 4, excess: 0.02 };

export const tellsApart = ({ value, error }: Estimate): boolean =>
  value - 0.5 >= Math.max(FLAGGED.sigmas * error, FLAGGED.excess);

export const numberOf = ({ sources }: Sample): number => sources[0].number;

export const samplesAmong = ({ samples }: Pick<Analysis, 'samples'>, numbers: number[]): Sample[] =>
  samples.filter(({ sources }) => sources.some(({ number }) => numbers.includes(number)));

/** The reweighting, if its factor is in any sample's weight. */
export function appliedReweighting(analysis: Analysis): Reweighting | null {
  const { reweighting } = analysis;
  return reweighting && samplesAmong(analysis, reweighting.applied).length > 0 ? reweighting : null;
}

/** From the simulation to the data, in the ticked features, under today's cuts. */
export function proposedReweighting(analysis: Analysis, variables = chosenFeatures(analysis)): Reweighting {
  const { samples, cuts } = analysis;
  const firstOf = (...choices: Sample[][]): Sample[] => choices.find(({ length }) => length > 0) ?? [];
  const to = firstOf(
    samples.filter(({ role }) => role === 'data'),
    dataSamples(analysis),
    samples.slice(1, 2),
  );
  const others = samples.filter((sample) => !to.includes(sample) && !isFromData(sample));
  // Unlabelled data are taken to hold no signal, unless nothing else is simulated.
  const from = firstOf(
    others.filter(({ role }) => (to.some(isFromData) ? role === to[0].role : role !== 'signal')),
    others,
  );
  const enabled = cuts.filter((cut) => cut.enabled).map(({ expression }) => expression);
  const region = enabled.length > 1 ? enabled.map((cut) => `(${cut})`).join(' && ') : (enabled.at(0) ?? null);
  return { from: from.map(numberOf), to: to.map(numberOf), variables, region, cap: DEFAULT_CAP, applied: [] };
}

/** A background that is matched to unlabelled data takes on the shape of any signal in them, so the user is asked. */
export function mayAbsorbSignal(analysis: Analysis, { from, to }: Reweighter): boolean {
  return (
    analysis.samples.some(({ role }) => role === 'signal') &&
    samplesAmong(analysis, from).every(({ role }) => role === 'background') &&
    samplesAmong(analysis, to).some(({ role }) => role === 'data')
  );
}

export const ABSORBS_SIGNAL = 'The factor absorbs any signal that the data hold where it is learned.';

/** Says why it cannot be learned, if it cannot. */
export function whyUnusable(analysis: Analysis, { from, to, variables }: Reweighter): string | null {
  const [sources, targets] = [from, to].map((numbers) => samplesAmong(analysis, numbers));
  if (sources.length === 0) return 'A reweighting needs a sample to reweight.';
  if (targets.length === 0) return 'A reweighting needs a sample to match, such as data.';
  const both = sources.find((sample) => targets.includes(sample));
  if (both) return `"${both.name}" cannot be reweighted to itself.`;
  return variables.length === 0 ? 'A reweighting needs at least one variable.' : null;
}

export const reweight = runKind<Reweighted>()({
  version: 1,
  title: 'Reweighting',
  lane: 'weights',
  targets: EVERY_TARGET,
  options: reweighterSchema,
  adjust: (analysis, { region }) => ({
    ...analysis,
    reweighting: null,
    target: null,
    cuts: region === null ? [] : [{ expression: region, enabled: true }],
  }),
  request(analysis, options) {
    const refusal = whyUnusable(analysis, options);
    if (refusal !== null) throw new InputError(refusal);
    const [from, to] = [options.from, options.to].map((numbers) =>
      samplesAmong(analysis, numbers).map((sample) => analysis.samples.indexOf(sample)),
    );
    return { input: { from, to, cap: options.cap }, parts: ['all'], columns: options.variables };
  },
});
