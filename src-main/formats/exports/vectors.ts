// Test vectors, made from the model alone, so that an export holds none of the user's events.
import { group, range } from 'd3-array';
import { randomNormal } from 'd3-random';
import type { Classifier } from '../../contract/model/classifier.ts';
import type { Model } from '../../contract/model/file.ts';
import type { Tree } from '../../contract/model/trees.ts';
import { headerCell } from '../../contract/spreadsheets.ts';
import { type Frame, memoryColumn, memoryFrame } from '../../frames/frame.ts';
import { floatAbove, floatBelow, floatText } from '../../numerics/float32.ts';
import { type Random, randomStream } from '../../numerics/random.ts';
import { answerNames } from './answers.ts';
import { eventIdName, featureSentinels, loneMembers, type Member } from './inputs.ts';
import { isUndoable, type Side, sidesOf, splitAt, undoSteps } from '../splits.ts';

const ORDINARY_ROWS = 100;
const PROBED_THRESHOLDS = 200;
const MAX_LONE_MISSING = 100;
/** Thresholds beyond this only tell missing values from the rest. */
const LARGEST_VALUE = 1e38;

export const pick = <T>(items: T[], random: Random): T => items[Math.floor(random() * items.length)];

function randomBranch(tree: Tree, random: Random): Side[] {
  const sides: Side[] = [];
  for (let node = 0; tree.feature[node] >= 0;) {
    const low = random() < 0.5;
    sides.push({ ...splitAt(tree, node), low });
    node = tree.low[node] + Number(!low);
  }
  return sides;
}

/** Ways down its trees or into its boxes, on the model's features. */
function pathsOf({ classifier, features }: Member, count: number, random: Random): Side[][] {
  const { predictor, steps } = classifier;
  if (!isUndoable(classifier)) return [];
  let paths: Side[][] = [];
  if (predictor.kind === 'trees' && predictor.trees.length > 0)
    paths = range(count).map(() => randomBranch(pick(predictor.trees, random), random));
  if (predictor.kind === 'boxes' && predictor.boxes.length > 0)
    paths = range(count).map(() => sidesOf(pick(predictor.boxes, random).windows));
  undoSteps(paths.flat(), steps);
  for (const side of paths.flat()) side.feature = features[side.feature];
  return paths.map((path) => path.filter(({ threshold }) => Math.abs(threshold) < LARGEST_VALUE));
}

/** For each of its inputs, values that the model was made for. */
function landmarksOf({ steps = [], predictor }: Classifier): number[][] {
  const first = steps.find(({ kind }) => kind !== 'impute');
  if (first?.kind === 'gaussianise') return first.curves.map(({ x }) => x);
  if (first?.kind === 'standardise')
    return first.mean.map((mean, at) => [-2, -1, 0, 0, 1, 2].map((z) => mean + z / (first.factor[at] || 1)));
  return !first && predictor.kind === 'densities' ? predictor.ratios.map(({ curve }) => curve.x) : [];
}

/** Ordinary events, events with missing values, and events at thresholds and one float32 step either side. */
export function testVectors(model: Model): Frame {
  const { features } = model.recipe;
  const random = randomStream(1, 'test vectors');
  const members = loneMembers(model);
  const probes = members.flatMap((member) =>
    pathsOf(member, Math.ceil(PROBED_THRESHOLDS / members.length), random).map((path) => ({
      ...member,
      path,
    })),
  );

  const landmarks = features.map((): number[] => []);
  for (const { feature, threshold } of probes.flatMap(({ path }) => path)) landmarks[feature].push(threshold);
  for (const member of members) {
    const own = landmarksOf(member.classifier);
    member.features.forEach((feature, at) => (landmarks[feature] = landmarks[feature].concat(own[at] ?? [])));
  }
  const categories = group(
    members.flatMap((member) => member.categories),
    ([feature]) => feature,
  );
  const normal = randomNormal.source(random)();
  const ordinary = (): number[] =>
    landmarks.map((values, feature) => {
      const routes = categories.get(feature);
      if (routes) return pick(routes, random)[1];
      if (values.length === 0) return normal();
      const [from, to] = [pick(values, random), pick(values, random)];
      return from + 0.2 * normal() * (to - from || from || 1);
    });

  const rows: { values: number[]; event?: number | null }[] = [
    ...range(ORDINARY_ROWS).map(ordinary),
    ...range(Math.min(features.length, MAX_LONE_MISSING)).map((feature) => ordinary().with(feature, NaN)),
    ...range(ORDINARY_ROWS / 2).map(() => ordinary().map((value) => (random() < 0.3 ? NaN : value))),
    features.map(() => NaN),
  ].map((values) => ({ values }));
  for (const { path, event, categories: own } of probes.filter((probe) => probe.path.length > 0)) {
    const values = ordinary();
    for (const [feature, value] of own) values[feature] = value;
    for (const { feature, threshold, low } of path)
      if (Math.fround(values[feature]) < threshold !== low)
        values[feature] = low ? floatBelow(threshold) : threshold;
    const { feature, threshold } = pick(path, random);
    for (const value of [floatBelow(threshold), threshold, floatAbove(threshold)])
      rows.push({ values: values.with(feature, value), event });
  }

  for (const [feature, value] of new Map([...categories.values()].flat().reverse()))
    for (const near of [floatBelow(value), floatAbove(value)])
      rows.push({ values: ordinary().with(feature, near) });

  const columns = featureSentinels(model).map((sentinels, feature) => {
    const column = Float32Array.from(rows, ({ values }) => values[feature]);
    const isUsable = (value: number): boolean =>
      Math.abs(value) < LARGEST_VALUE && !sentinels.includes(value);
    return memoryColumn(
      features[feature],
      column.map((value) => (isUsable(value) ? value : NaN)),
    );
  });
  // Some IDs are negative, and some beyond what a double holds, as both are easily mishandled.
  const ids = BigInt64Array.from(rows, ({ event }, row) =>
    typeof event === 'number' ? BigInt(event) : BigInt(row) * [1n, -1n, 2n ** 53n + 1n][row % 3],
  );
  return { ...memoryFrame(columns), eventIds: () => (eventIdName(model) === null ? null : ids) };
}

/** The features, the ID if one is needed, and last the outputs to expect. */
export function vectorsCsv(model: Model, vectors: Frame, expected: Float64Array[]): string {
  const [id, ids] = [eventIdName(model), vectors.eventIds()];
  const columns = vectors.columns.map((column) => column.values());
  const outputs = expected.length > 1 ? answerNames(model).map((name) => `expected_${name}`) : ['expected'];
  const names = [...model.recipe.features, ...(id === null ? [] : [id]), ...outputs];
  const lines = range(vectors.rowCount).map((row) => [
    ...columns.map((values) => (Number.isNaN(values[row]) ? 'nan' : floatText(values[row]))),
    ...(ids ? [ids[row]] : []),
    ...expected.map((own) => own[row]),
  ]);
  return [names.map(headerCell), ...lines].map((cells) => `${cells.join(',')}\n`).join('');
}
