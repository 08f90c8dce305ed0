import { type Analysis, type Evaluation, evaluationSchema, type Sample } from './analysis.ts';
import { groupName } from './groups.ts';

export const ALL_SIGNALS = 'All signals';

/** What may own a cut, and what may own a yield. So may the values of `groupBy`, which only the events can tell. */
export function evaluatedNames({ samples, evaluation }: Pick<Analysis, 'samples' | 'evaluation'>): {
  signals: string[];
  simulated: string[];
} {
  const simulated = samples.filter(({ role }) => role !== 'data');
  const signals = [...new Set(simulated.filter(({ role }) => role !== 'background').map(groupName))];
  return {
    signals: evaluation.sumSignals && signals.length > 1 ? [ALL_SIGNALS] : signals,
    simulated: [...new Set([...simulated.map(groupName), ...simulated.map(({ name }) => name)])],
  };
}

/** A sample may be called anything, even "constructor". */
export function ownValue(bySample: Record<string, number>, name: string): number | undefined {
  return Object.hasOwn(bySample, name) ? bySample[name] : undefined;
}

export function withoutKey(bySample: Record<string, number>, name: string): Record<string, number> {
  return Object.fromEntries(Object.entries(bySample).filter(([key]) => key !== name));
}

/** Sets one signal's cut by hand. Where there are other `signals`, theirs stay as they are. */
export function withCutAt(
  evaluation: Evaluation,
  signals: { name: string }[],
  name: string,
  score: number,
): Evaluation {
  const { signalCuts } = evaluation;
  return signals.length > 1
    ? { ...evaluation, signalCuts: { ...signalCuts, [name]: score } }
    : { ...evaluation, workingPoint: { kind: 'score', score }, signalCuts: withoutKey(signalCuts, name) };
}

/** The cut that was set by hand for a signal, if any. */
export function cutByHand({ workingPoint, signalCuts }: Evaluation, name: string): number | undefined {
  return ownValue(signalCuts, name) ?? (workingPoint.kind === 'score' ? workingPoint.score : undefined);
}

/** Of things that each belong to a signal, that of the one on show. */
export function shownSignal<T extends { name: string }>(signals: T[], { signal }: Evaluation): T {
  return signals.find(({ name }) => name === signal) ?? signals[0];
}

/** What a sample or group owns follows it to its new name, or with null goes with it. All move at once. */
export function withRenames(evaluation: Evaluation, renames: ReadonlyMap<string, string | null>): Evaluation {
  const nameOf = (name: string): string | null => (renames.has(name) ? (renames.get(name) ?? null) : name);
  const renamed = (byName: Record<string, number>): Record<string, number> =>
    Object.fromEntries(
      Object.entries(byName).flatMap(([old, value]) => {
        const name = nameOf(old);
        return name === null ? [] : [[name, value]];
      }),
    );
  return {
    ...evaluation,
    signal: evaluation.signal && nameOf(evaluation.signal),
    signalCuts: renamed(evaluation.signalCuts),
    sampleYields: renamed(evaluation.sampleYields),
  };
}

/** The evaluation once these are the samples. A group that lives on keeps what it owns, whatever becomes of a namesake. */
export function withSamplesChanged(
  before: Analysis,
  samples: Sample[],
  renames: [from: string, to: string | null][],
): Evaluation {
  const namesIn = (all: Sample[]): string[] => all.flatMap((sample) => [sample.name, groupName(sample)]);
  const left = new Set(namesIn(samples));
  const gone = namesIn(before.samples).filter((name) => !left.has(name));
  const groups = new Set(before.samples.map(({ group }) => group).filter((name) => name && left.has(name)));
  const moved = renames.filter(([from]) => !groups.has(from));
  return withRenames(before.evaluation, new Map([...gone.map((name) => [name, null] as const), ...moved]));
}

export function hasTypedYields({ expected, sampleYields }: Evaluation): boolean {
  return Boolean(expected?.signal ?? expected?.background) || Object.keys(sampleYields).length > 0;
}

/** Only what decides the expected yields, for a request that must stay fresh while a cut or an edge is moved. */
export const yieldsPart = ({ expected, sampleYields, sumSignals }: Evaluation): Evaluation =>
  evaluationSchema.parse({ expected, sampleYields, sumSignals });

export const isScaled = ({ scale }: Sample): boolean => scale.kind !== 'factor' || scale.factor !== 1;

/** Whether a sample has a weight or a scale of its own. */
export const isAdjusted = (sample: Sample): boolean => sample.weight !== null || isScaled(sample);

/** Whether sums of weights, or typed yields, stand for expected numbers of events. */
export function hasPhysicalYields({ weight, samples, evaluation }: Analysis): boolean {
  const countsData = samples.some((sample) => sample.fromData && sample.role === 'signal');
  return countsData || hasTypedYields(evaluation) || weight !== null || samples.some(isAdjusted);
}
