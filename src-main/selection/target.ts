// What each row is to teach, where that is more than its being signal or background.
import { sum } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { ownValue } from '../contract/evaluation.ts';
import { quoteName } from '../contract/expressions.ts';
import { groupName } from '../contract/groups.ts';
import {
  type Discriminant,
  MAX_CLASSES,
  type NamedClass,
  namedClasses,
  targetColumn,
} from '../contract/target.ts';
import { counted, listed } from '../contract/wording.ts';
import { expressionsByName } from '../expressions/recipe.ts';
import { classSums } from '../frames/classes.ts';
import type { FrameFiles } from '../frames/files.ts';
import { thinRows } from '../frames/sampling.ts';
import { Status } from '../kernels/events.ts';
import { gather } from '../kernels/gather.ts';
import type { StratumSums } from '../kernels/strata.ts';
import { inSlices } from '../numerics/slices.ts';
import type { Events } from './events.ts';
import { isAmong, labelOperand } from './labels.ts';
import type { Selection } from './selection.ts';

/** With fewer training events, some fold would lack the class. */
const MIN_CLASS_EVENTS = 5;

/** Refuses a target that cannot work, without reading any event. */
export function checkTarget(events: Events): void {
  const { analysis } = events;
  const column = targetColumn(analysis);
  if (column !== null) {
    const { type, list } = events.column(column);
    if (type === 'text' || list)
      throw new InputError(
        `The target "${column}" holds ${list ? 'a list' : 'text'}, and must be one number for each event.`,
      );
    if (analysis.features.includes(column))
      throw new InputError(`"${column}" is the target, so it cannot be a feature.`);
  }
  const { length } = namedClasses(analysis);
  if (length > MAX_CLASSES)
    throw new InputError(
      `There would be ${length} classes, and may be at most ${MAX_CLASSES}. Put the samples in groups.`,
    );
  if (length === 0) return;
  const groupsOf = (role: string): string[] =>
    analysis.samples.filter((own) => own.role === role).map(groupName);
  const torn = groupsOf('signal').find((name) => groupsOf('background').includes(name));
  if (torn !== undefined)
    throw new InputError(
      `The group "${torn}" is one class, so its samples cannot be both signal and background.`,
    );
}

/** Each row's index among the named classes, or 0 if it has none. */
export async function classLabels(events: Events, selection: Selection): Promise<Uint8Array> {
  const { label, samples } = events.analysis;
  const names = namedClasses(events.analysis).map(({ name }) => name);
  if (names.length < 3) return selection.labels;
  const ofSample = samples.map((sample) =>
    sample.role === 'labelled' ? null : sample.role === 'data' ? 0 : names.indexOf(groupName(sample)),
  );
  if (!label || !ofSample.includes(null)) {
    const labels = new Uint8Array(selection.count);
    for (const { source, start, end } of selection.spans)
      labels.fill(ofSample[source.sample] ?? 0, start, end);
    return labels;
  }
  return events.array({
    type: 'UTINYINT',
    key: ['named class', label, names, ofSample],
    expressions: [quoteName(label.column)],
    sql(recipe, { sample }) {
      if (ofSample[sample] !== null) return String(ofSample[sample]);
      const operand = labelOperand(recipe, label.column);
      const cases = [...label.signal, ...label.background].map(
        (value) => `WHEN ${isAmong(operand, [value])} THEN ${names.indexOf(value)}`,
      );
      return `CASE ${cases.join(' ')} ELSE 0 END`;
    },
  });
}

const SORTED_FOR_THIRDS = 20_000;

/** What histograms tell apart in place of signal and background: the classes, or the thirds of the training events by their target. */
export async function shownClasses(
  events: Events,
  selection: Selection,
): Promise<{ names: string[]; classCount: number; labels: Uint8Array } | null> {
  const column = targetColumn(events.analysis);
  if (column === null) {
    const names = namedClasses(events.analysis).map(({ name }) => name);
    return names.length > 2
      ? { names, classCount: names.length, labels: await classLabels(events, selection) }
      : null;
  }
  const [values, rows] = [
    await events.feature(column),
    thinRows(await selection.rows('train'), SORTED_FOR_THIRDS),
  ];
  if (rows.length === 0) return null;
  const sorted = gather(values, rows).sort();
  const [low, high] = [1, 2].map((third) => sorted[Math.floor((third * rows.length) / 3)]);
  const labels = new Uint8Array(selection.count);
  await inSlices(0, labels.length, (from, to) => {
    for (let row = from; row < to; row++)
      if (selection.statuses[row] === Status.labelled)
        labels[row] = Number(values[row] >= low) + Number(values[row] >= high);
  });
  const [first, second] = [low, high].map((edge) => Number(edge.toPrecision(3)));
  return {
    names: [`${column} < ${first}`, `${first} to ${second}`, `${column} ≥ ${second}`],
    classCount: 3,
    labels,
  };
}

/** The named classes, with their sums over the selected events of one side of the split. */
export async function classYields(
  events: Events,
  selection: Selection,
  part: 'train' | 'test' | 'labelled',
): Promise<(NamedClass & StratumSums)[]> {
  const classes = namedClasses(events.analysis);
  if (classes.length < 2) return [];
  const target = { kind: 'classes', count: classes.length };
  const labels = await classLabels(events, selection);
  const sums = classSums({ target, labels, weights: selection.weights }, await selection.rows(part));
  return classes.map((own, label) => ({ ...own, ...sums[label] }));
}

/** Refuses a class that nothing can be learnt of. */
export async function checkClasses(
  events: Events,
  selection: Selection,
  part: 'train' | 'labelled',
): Promise<void> {
  for (const { name, rows, weight } of await classYields(events, selection, part)) {
    if (rows < MIN_CLASS_EVENTS) {
      throw new InputError(
        `The class "${name}" has ${counted(rows, 'training event')}, and needs at least ${MIN_CLASS_EVENTS}. ` +
          'Leave it out, or merge it with another: by a group of samples, or by a formula as the label.',
      );
    }
    if (!(weight > 0))
      throw new InputError(
        `The weights of the class "${name}" sum to ${weight}, and must sum to more than 0.`,
      );
  }
}

/** The classes were balanced in training, so their shares of each side's yield give the likelihood ratio of the sides. */
function discriminantOf(classes: (NamedClass & StratumSums)[], typed: Record<string, number>): Discriminant {
  const side = (isSignal: boolean): number[] => {
    const yields = classes.map((own) => (own.isSignal === isSignal ? Math.max(own.weight, 0) : 0));
    const weights = classes.map((own, label) =>
      own.isSignal === isSignal ? (ownValue(typed, own.name) ?? (yields[label] / sum(yields) || 0)) : 0,
    );
    const names = classes.filter((own) => own.isSignal === isSignal).map(({ name }) => name);
    if (sum(weights) > 0) return weights.map((weight) => weight / sum(weights));
    throw new InputError(`The discriminant needs a weight above 0 for one of ${listed(names)}.`);
  };
  return { signal: side(true), background: side(false) };
}

/** What all the frames of these events say of their target. */
export async function frameTarget(events: Events, selection: Selection): Promise<FrameFiles['target']> {
  const { analysis } = events;
  const { target } = analysis;
  if (!target) return { kind: 'classes', count: selection.classCount };
  if (target.kind === 'values')
    return {
      kind: 'values',
      expression: expressionsByName(analysis).get(target.column) ?? quoteName(target.column),
    };
  const classes = await classYields(events, selection, 'train');
  const names = classes.map(({ name }) => name);
  if (names.length < 3) return { kind: 'classes', count: 2, names };
  const isSignal = classes.map((own) => own.isSignal);
  const discriminant = discriminantOf(classes, target.weights);
  return { kind: 'classes', count: names.length, names, sides: { isSignal, discriminant } };
}
