import { marginOf } from '../contract/performance.ts';
import type { Sculpting } from '../contract/runs/studies.ts';
import type { Frame } from '../frames/frame.ts';
import { centralRange, classHistogram } from '../metrics/histograms.ts';
import { gather } from '../kernels/gather.ts';
import { hasBothClasses, scoredEvents } from '../metrics/scored.ts';
import { compareGroups } from '../metrics/two-sample.ts';
import { allRows, filterRows, type Rows, thinRows } from '../numerics/rows.ts';
import { columnValues, type Judged } from '../validation/studies/judged.ts';

const BINS = 30;
/** A change of shape is flagged when it is both this unlikely by chance and this large. */
const FLAGGED = { p: 0.001, distance: 0.1 };
const MOST_EVENTS_FOR_BLAME = 20_000;
const MOST_RESPONSIBLE = 5;

/** How much each feature differs between the spectator's low and high halves, or its middle and its ends. */
function responsibleFeatures(
  frame: Frame,
  background: Rows,
  spectator: Float32Array,
  features: string[],
): Sculpting['responsible'] {
  const rows = thinRows(background, MOST_EVENTS_FOR_BLAME);
  const values = gather(spectator, rows);
  const sorted = values.toSorted();
  const [lower, middle, upper] = [0.25, 0.5, 0.75].map((share) => sorted[Math.floor(share * sorted.length)]);
  const halves = [
    (value: number) => value < middle,
    (value: number) => value > middle,
    (value: number) => value > lower && value < upper,
  ]
    .map((isInside) => ({
      ...scoredEvents(frame, new Float64Array(), rows),
      labels: Uint8Array.from(values, (value) => Number(isInside(value))),
    }))
    .filter((events) => hasBothClasses(events));
  return features
    .map((name) => {
      const feature = gather(columnValues(frame, name), rows);
      const differences = halves
        .map((events) => compareGroups(events, feature))
        .filter(({ p }) => p < FLAGGED.p / features.length);
      return { name, strength: Math.max(0, ...differences.map(({ distance }) => distance)) };
    })
    .filter(({ strength }) => strength > FLAGGED.distance)
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MOST_RESPONSIBLE);
}

/** Compares the spectator's shape in the background that passes the cut with that in the background that fails it. */
export function sculpting(
  { frame, margins }: Judged,
  spectator: string,
  cut: number,
  features: string[],
): Sculpting {
  const all = columnValues(frame, spectator);
  const rows = filterRows(
    allRows(frame.rowCount),
    (row) => frame.labels[row] === 0 && !Number.isNaN(all[row]),
  );
  const values = gather(all, rows);
  const threshold = marginOf(cut);
  const background = scoredEvents(frame, gather(margins, rows), rows);
  const byOutcome = {
    ...background,
    labels: Uint8Array.from(background.margins, (margin) => Number(margin >= threshold)),
  };

  const test = hasBothClasses(byOutcome) ? compareGroups(byOutcome, values) : { distance: 0, p: 1 };
  const sculpted = test.p < FLAGGED.p && test.distance > FLAGGED.distance;
  const range = centralRange(values);
  const histogramOf = (events: typeof background): ReturnType<typeof classHistogram> =>
    classHistogram(events, { ...range, bins: BINS }, (row) => values[row]);
  return {
    spectator,
    ...test,
    sculpted,
    ...range,
    before: histogramOf(background).background,
    after: histogramOf(byOutcome).signal,
    responsible: sculpted ? responsibleFeatures(frame, rows, all, features) : [],
  };
}
