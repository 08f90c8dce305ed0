import { expect, test } from 'vitest';
import { aucEstimate } from '../../../src-main/metrics/auc.ts';
import { scoredEvents } from '../../../src-main/metrics/scored.ts';
import { gaussians } from '../../support/toy-frames.ts';

test("copies that lie far apart do not shrink the AUC's error", () => {
  const frame = gaussians(600, 'copied');
  const once = scoredEvents(frame, Float64Array.from(frame.columns[0].values()));
  const fourTimes = Object.fromEntries(
    Object.entries(once).map(([name, values]) => [
      name,
      values.constructor.from([1, 2, 3, 4].flatMap(() => [...values])),
    ]),
  );
  expect(aucEstimate(fourTimes).error / aucEstimate(once).error).toBeCloseTo(1, 2);
});
