import type { ConstructionInput } from '../../contract/runs/features/construction.ts';
import type { Frame } from '../../frames/frame.ts';
import { fitDesign } from '../../learners/fit.ts';
import { type Evaluator, evaluator } from '../../learners/trials.ts';

/** Each fold first constructs formulas from its own training events. */
export interface FoldConstruction {
  input: ConstructionInput;
  seed: number;
}

export async function foldEvaluator(frame: Frame, construction?: FoldConstruction): Promise<Evaluator> {
  const plain = evaluator(fitDesign, frame);
  if (!construction) return plain;
  const { constructingInFolds } = await import('../../features/construction/index.ts');
  return { ...plain, evaluate: constructingInFolds.bind(null, frame, construction.input, construction.seed) };
}
