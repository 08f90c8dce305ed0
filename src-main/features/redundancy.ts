import { createHash } from 'node:crypto';
import {
  type FeatureLinks,
  type Link,
  LOWEST_THRESHOLD,
  type Redundancy,
} from '../contract/runs/features/pruning.ts';
import type { Ranking } from '../contract/runs/features/ranking.ts';
import { type Report, stageOf } from '../contract/progress.ts';
import type { Frame, TrainingSet } from '../frames/frame.ts';
import { gather } from '../kernels/gather.ts';
import type { Rows } from '../numerics/rows.ts';
import type { TrialContext } from '../validation/cross-validate.ts';
import { rankMoments } from './correlations.ts';
import { type Moments, momentsOf } from './moments.ts';
import { DEFAULT_RANKING, rankFeatures } from './ranking.ts';
import { everyEvent, tableOf } from './table.ts';

/** A feature can stand for another only if it is present in nearly the same events. */
const MIN_OVERLAP = 0.9;

export function contentsOf(values: Float32Array, rows: Rows): string {
  return createHash('sha1')
    .update(rows.length === values.length ? values : gather(values, rows))
    .digest('hex');
}

function linksOf({ described, correlation, overlap }: Moments, column: number): Link[] {
  const links: Link[] = [];
  for (let other = 0; other < described.length; other++) {
    const value = other === column ? 0 : correlation(column, other);
    if (Math.abs(value) > LOWEST_THRESHOLD && overlap(column, other) >= MIN_OVERLAP)
      links.push([other, value]);
  }
  return links.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
}

/** The classes are balanced, so that two features that agree only in a dominant background are not taken for copies. */
export function featureLinks(training: TrainingSet, report: Report<never>): FeatureLinks[] {
  const { frame, rows } = training;
  report({ fraction: 0 });
  const table = tableOf(training);
  const pearson = momentsOf(table);
  report({ fraction: 0.3 });
  const spearman = rankMoments(table);
  // Only columns with one mean can be the same, which spares hashing nearly all of them.
  const means = pearson.described.map(({ mean }) => mean);
  const contents = means.map((mean, column) =>
    means.indexOf(mean) === means.lastIndexOf(mean) ? column : contentsOf(table.columns[column], rows),
  );
  return pearson.described.map(({ span, missing }, column) => ({
    name: frame.columns[column].name,
    // One value that is sometimes missing is a flag, and may separate.
    constant: span === 0 && (missing === 0 || missing === rows.length),
    contents: contents.indexOf(contents[column]),
    pearson: linksOf(pearson, column),
    spearman: linksOf(spearman, column),
  }));
}

export function rankOrder(features: FeatureLinks[], ranking: Ranking): number[] {
  const indices = new Map(features.map(({ name }, index) => [name, index]));
  return ranking.features.flatMap(({ name }) => indices.get(name) ?? []);
}

export function redundancyOf(frame: Frame, { seed, report }: TrialContext): Redundancy {
  const training = everyEvent(frame);
  const features = featureLinks(training, stageOf(report, 0, 2, 'Correlating'));
  const context = { seed, report: stageOf(report, 1, 2, 'Ranking') };
  return { features, order: rankOrder(features, rankFeatures(training, DEFAULT_RANKING, context)) };
}
