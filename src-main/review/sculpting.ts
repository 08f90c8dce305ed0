import { marginOf } from '../statistics/scores.ts';
import { CLASS_OF_LABEL, type ClassName } from '../contract/flat.ts';
import type { Sculpting } from '../contract/runs/studies.ts';
import { columnValues, type Frame } from '../frames/frame.ts';
import { centralRange, classHistogram } from '../metrics/histograms.ts';
import { gather } from '../kernels/gather.ts';
import { effectiveCounts, hasBothClasses } from '../frames/classes.ts';
import { scoredEvents } from '../metrics/scored.ts';
import { compareGroups } from '../metrics/two-sample.ts';
import { allRows, filterRows, type Rows } from '../numerics/rows.ts';
import { thinRows } from '../frames/sampling.ts';
import type { Judged } from '../validation/studies.ts';
import { flatness } from './flatness.ts';

const BINS = 30;
/** A change of shape is flagged when it is this unlikely by chance, and large in the efficiency or in the distance. */
const FLAGGED = { p: 0.001, departure: 0.05, distance: 0.1 };
/** With fewer effective events past the cut, no change of shape would be seen. */
const MIN_PASSING = 30;
const MAX_EVENTS_FOR_BLAME = 20_000;
const MAX_RESPONSIBLE = 5;

/** How much each feature differs between the spectator's low and high halves, or its middle and its ends. */
function responsibleFeatures(
  frame: Frame,
  own: Rows,
  spectator: Float32Array,
  features: string[],
): Sculpting['responsible'] {
  const rows = thinRows(own, MAX_EVENTS_FOR_BLAME);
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
    .slice(0, MAX_RESPONSIBLE);
}

function whyUntested(spectator: string, group: ClassName, events: number, passed: number): string {
  if (events === 0) return `no ${group} event has a value of ${spectator}`;
  if (passed === 0) return `no ${group} with a value of ${spectator} passes the cut`;
  return `fewer than ${MIN_PASSING} effective ${group} events pass the cut, too few for a shape in ${spectator}`;
}

/** Compares the spectator's shape in a class's events that pass the cut with that in those that fail it. */
export function sculpting(
  { frame, margins }: Judged,
  spectator: string,
  cut: number,
  features: string[],
  group: ClassName = 'background',
): Sculpting {
  const all = columnValues(frame, spectator);
  const rows = filterRows(
    allRows(frame.rowCount),
    (row) => CLASS_OF_LABEL[frame.labels[row]] === group && !Number.isNaN(all[row]),
  );
  const values = gather(all, rows);
  const threshold = marginOf(cut);
  const events = scoredEvents(frame, gather(margins, rows), rows);
  const byOutcome = {
    ...events,
    labels: Uint8Array.from(events.margins, (margin) => Number(margin >= threshold)),
  };

  const test = hasBothClasses(byOutcome) ? compareGroups(byOutcome, values) : { distance: 0, p: 1 };
  const [failing, passing] = effectiveCounts(byOutcome).map((count) => count || 0);
  const flat = flatness(byOutcome, values, Math.min(failing, passing));
  // The distance sees a slope best, and the χ² a peak or a dip. Taking the better of two doubles the chance.
  const p = flat ? Math.min(2 * test.p, 2 * flat.p, 1) : test.p;
  const sculpted =
    p < FLAGGED.p && (flat ? flat.departure > FLAGGED.departure : test.distance > FLAGGED.distance);
  const passed = byOutcome.labels.reduce((count, label) => count + label, 0);
  const range = centralRange(values);
  const histogramOf = (some: typeof events): ReturnType<typeof classHistogram> =>
    classHistogram(some, { ...range, bins: BINS }, (row) => values[row]);
  return {
    spectator,
    distance: test.distance,
    p,
    sculpted,
    untested: sculpted || passing >= MIN_PASSING ? null : whyUntested(spectator, group, rows.length, passed),
    efficiency: flat && { least: flat.least, most: flat.most },
    ...range,
    before: histogramOf(events)[group],
    after: histogramOf(byOutcome).signal,
    responsible: sculpted ? responsibleFeatures(frame, rows, all, features) : [],
  };
}
