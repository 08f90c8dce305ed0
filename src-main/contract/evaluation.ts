import { z } from 'zod';
import type { Analysis, Sample } from './analysis.ts';

const score = z.number().gt(0).lt(1);

const workingPointSchema = z.discriminatedUnion('kind', [
  /** The best significance once there are physical weights or expected yields, and until then a score of 0.5. */
  z.object({ kind: z.literal('auto') }),
  z.object({ kind: z.literal('score'), score }),
  z.object({ kind: z.literal('efficiency'), efficiency: z.number().gt(0).max(1) }),
  z.object({ kind: z.literal('significance') }),
]);
export type WorkingPoint = z.infer<typeof workingPointSchema>;

const expectedYield = z.number().positive();

/** How a trained model is judged. None of it changes a model. */
export const evaluationSchema = z.object({
  workingPoint: workingPointSchema.default({ kind: 'auto' }),
  /** By signal, a score that it has in place of the working point's. */
  signalCuts: z.record(z.string(), score).default({}),
  /** The signal that is on show, and whose cut a saved or exported model carries. Null is the first. */
  signal: z.string().nullable().default(null),
  /** Each class's yield before the cut, in place of its sum of weights. */
  expected: z
    .object({
      signal: expectedYield.nullable().default(null),
      background: expectedYield.nullable().default(null),
    })
    .nullable()
    .default(null),
  /** By sample, a yield in place of its share of its class's. Of a sample with both classes, it is the signal's. */
  sampleYields: z.record(z.string(), expectedYield).default({}),
  /** The relative systematic uncertainty on the background. */
  systematic: z.number().min(0).max(10).default(0),
  /** Otherwise signal samples are alternative hypotheses, each with its own result. */
  sumSignals: z.boolean().default(false),
  /** Shows unlabelled data past the cut. */
  unblinded: z.boolean().default(false),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

export const ALL_SIGNALS = 'All signals';

/** What may own a cut, and what may own a yield. */
export function evaluatedNames({ samples, evaluation }: Analysis): {
  signals: string[];
  simulated: string[];
} {
  const simulated = samples.filter(({ role }) => role !== 'data');
  const signals = simulated.filter(({ role }) => role !== 'background').map(({ name }) => name);
  return {
    signals: evaluation.sumSignals && signals.length > 1 ? [ALL_SIGNALS] : signals,
    simulated: simulated.map(({ name }) => name),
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

/** What a sample owns follows it to its new name, or with null goes with it. */
export function withSampleRenamed(evaluation: Evaluation, from: string, to: string | null): Evaluation {
  const renamed = (bySample: Record<string, number>): Record<string, number> => {
    const [own, others] = [ownValue(bySample, from), withoutKey(bySample, from)];
    return own === undefined || to === null ? others : { ...others, [to]: own };
  };
  return {
    ...evaluation,
    signal: evaluation.signal === from ? to : evaluation.signal,
    signalCuts: renamed(evaluation.signalCuts),
    sampleYields: renamed(evaluation.sampleYields),
  };
}

export function hasTypedYields({ expected, sampleYields }: Evaluation): boolean {
  return Boolean(expected?.signal ?? expected?.background) || Object.keys(sampleYields).length > 0;
}

/** Whether sums of weights, or typed yields, stand for expected numbers of events. */
export function hasPhysicalYields({ weight, samples, evaluation }: Analysis): boolean {
  const isScaled = ({ weight: own, scale }: Sample): boolean =>
    own !== null || scale.kind !== 'factor' || scale.factor !== 1;
  return hasTypedYields(evaluation) || weight !== null || samples.some(isScaled);
}
