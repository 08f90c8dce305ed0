import type { Rival, Separation } from '../contract/runs/rivals.ts';
import { columnValues, type Frame } from '../frames/frame.ts';
import { auc } from '../metrics/auc.ts';
import { compareAucs, measurePart } from '../metrics/performance.ts';
import { type Scored, scoredEvents } from '../metrics/scored.ts';

/** The inverse hyperbolic sine keeps floats in their order, and all finite ones within this of 0. */
const REACH = 100;

/** The events in the order of a tagger's values, as if those were margins. One without a value comes last. */
function ordered(frame: Frame, values: Float32Array, sign: number): Scored {
  const margins = new Float64Array(values).map((value) =>
    Number.isNaN(value) ? -2 * REACH : Math.min(Math.max(Math.asinh(sign * value), -REACH), REACH),
  );
  return scoredEvents(frame, margins);
}

/** Measures an auxiliary column, and compares it with the margins that a model gives the events of `part`. */
export function measureRival(
  name: string,
  { part, margins }: { part: 'train' | 'test'; margins: Float64Array },
  { frames, samples, seed }: { frames: Record<'train' | 'test', Frame>; samples: string[]; seed: number },
): Rival {
  const { train, test } = frames;
  const [trained, tested] = [train, test].map((frame) => columnValues(frame, name));
  const lowIsSignal = auc(ordered(train, trained, -1)) > auc(ordered(train, trained, 1));
  const sign = lowIsSignal ? -1 : 1;

  function separation(events: Scored, frame: Frame, rest: Frame): Separation {
    const options = { seed, marginRange: { low: -REACH, high: REACH } };
    const { performance } = measurePart(samples, [frame, rest], events.margins, options);
    const { aucError, averagePrecision, efficiencies, cuts, band, signalBands } = performance;
    return { auc: performance.auc, aucError, averagePrecision, efficiencies, cuts, band, signalBands };
  }

  const [frame, values] = [frames[part], part === 'test' ? tested : trained];
  const missing = values.reduce((count, value) => count + Number(Number.isNaN(value)), 0);
  const compared = ordered(frame, values, sign);
  return {
    name,
    lowIsSignal,
    missing,
    train: separation(ordered(train, trained, sign), train, test),
    test: part === 'test' ? separation(compared, test, train) : null,
    ...compareAucs(scoredEvents(frame, margins), compared),
  };
}
