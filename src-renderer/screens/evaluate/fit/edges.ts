import { FIT_SCORES, nearestEdge } from '../../../../src-main/statistics/fit/binning.ts';
import { editEvaluation } from '../../../session/cut.svelte.ts';
import { session } from '../../../session/session.svelte.ts';

/** The nearest score at which an edge may be, or one that is so many `steps` higher. */
export const roundEdge = (score: number, steps = 0): number =>
  FIT_SCORES[Math.min(Math.max(nearestEdge(score) - steps, 1), FIT_SCORES.length - 2)];

/** Tells whether that changed them. */
export async function setEdges(scores: number[]): Promise<boolean> {
  const fitEdges = [...new Set(scores.map((score) => roundEdge(score)))].sort((a, b) => a - b);
  if (fitEdges.join() === session.analysis.evaluation.fitEdges?.join()) return false;
  await editEvaluation({ fitEdges });
  return true;
}
