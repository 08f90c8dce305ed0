import { z } from 'zod';
import type { Analysis, Sample } from './analysis.ts';

const workingPointSchema = z.discriminatedUnion('kind', [
  /** The best significance once there are physical weights or expected yields, and until then a score of 0.5. */
  z.object({ kind: z.literal('auto') }),
  z.object({ kind: z.literal('score'), score: z.number().gt(0).lt(1) }),
  z.object({ kind: z.literal('efficiency'), efficiency: z.number().gt(0).max(1) }),
  z.object({ kind: z.literal('significance') }),
]);
export type WorkingPoint = z.infer<typeof workingPointSchema>;

/** How a trained model is judged. None of it changes a model. */
export const evaluationSchema = z.object({
  workingPoint: workingPointSchema.default({ kind: 'auto' }),
  /** Yields before the cut, in place of the sums of weights. */
  expected: z
    .object({ signal: z.number().positive(), background: z.number().positive() })
    .nullable()
    .default(null),
  /** The relative systematic uncertainty on the background. */
  systematic: z.number().min(0).max(10).default(0),
  /** Otherwise signal samples are alternative hypotheses, each with its own result. */
  sumSignals: z.boolean().default(false),
  /** Shows unlabelled data past the cut. */
  unblinded: z.boolean().default(false),
});
export type Evaluation = z.infer<typeof evaluationSchema>;

/** Whether sums of weights, or typed yields, stand for expected numbers of events. */
export function hasPhysicalYields({ weight, samples, evaluation }: Analysis): boolean {
  const isScaled = ({ weight: own, scale }: Sample): boolean =>
    own !== null || scale.kind !== 'factor' || scale.factor !== 1;
  return evaluation.expected !== null || weight !== null || samples.some(isScaled);
}
