export interface Progress<Point = unknown> {
  /** The share done, or null while that is unknown. */
  fraction: number | null;
  message?: string;
  /** Added to the job's live plot. */
  point?: Point;
}

/** Cheap enough to call on every round: reports are batched before they leave the process. */
export type Report<Point = unknown> = (progress: Progress<Point>) => void;

/** One round of a learner that iterates. */
export interface CurvePoint {
  round: number;
  trainLoss: number;
  validationLoss: number | null;
}

/** Reports one of `count` equal stages as its share of the whole. */
export function stageOf<Point>(
  report: Report<Point>,
  stage: number,
  count: number,
  message?: string,
): Report<unknown> {
  return ({ fraction }) => report({ fraction: (stage + (fraction ?? 0)) / count, message });
}
