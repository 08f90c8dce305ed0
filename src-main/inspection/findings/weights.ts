import { addCut } from '../../contract/data/edits.ts';
import { hasPhysicalYields } from '../../contract/evaluation.ts';
import type { Finding } from '../../contract/findings.ts';
import { counted, listed } from '../../contract/wording.ts';
import { Status } from '../../kernels/events.ts';
import type { Events } from '../../selection/events.ts';
import { CLASSES, groupOf } from '../../selection/labels.ts';
import { eachRow, selectionOf, type Tally, yieldOf } from '../../selection/selection.ts';
import { inSlices } from '../../numerics/slices.ts';
import { sampleWeights } from '../../selection/weights.ts';
import { columnsBehind } from '../../expressions/recipe.ts';
import { note, problem } from './finding.ts';

export function* missingWeights(events: Events): Iterable<Finding> {
  const { analysis } = events;
  const { weight, samples } = analysis;
  const weights = sampleWeights(events);
  const lacking = samples.filter(({ role }, index) => role !== 'data' && weights[index] === null);
  if (weight === null || lacking.length === 0) return;
  const message = `The weight ${weight} is not in ${listed(lacking.map(({ name }) => name))}, whose events count 1 each.`;
  const fix = { label: 'Use no weights', edit: { weight: null } };
  yield note('weights', [...columnsBehind(analysis, [weight])], message, fix);
}

export async function* badWeights(events: Events): AsyncIterable<Finding> {
  const selection = await selectionOf(events);
  const bad = selection.badWeights;
  if (!bad) return;
  const bySample = sampleWeights(events);
  const weights = new Set<string | null>();
  let rows = 0;
  await eachRow(selection.spans, await selection.rows('all'), (row, _, { source }) => {
    if (!bad[row]) return;
    rows++;
    weights.add(bySample[source.sample]);
  });
  if (rows === 0) return;
  const [weight] = weights;
  const oneWeight = bySample.every((other) => other === weight);
  const message = `The weight ${listed([...weights].map(String))} is missing or not finite in ${counted(rows, 'row')}. Nothing can be trained until they are dropped or given one.`;
  const drop = { label: 'Drop those rows', edit: addCut(events.analysis, `isfinite(${weight})`) };
  yield problem('weights', [], message, ...(oneWeight ? [drop] : []));
}

/** Tells why the selected events of one class in one sample cannot stand for a yield, if they cannot. */
function whyNoYield(tallies: Tally[], isSplit: boolean): string | null {
  const rounded = (weight: number): number => Number(weight.toPrecision(4));
  const all = yieldOf(tallies, () => true);
  if (all.weightSquared === 0) return 'all have a weight of 0, so they count for nothing.';
  if (all.weight <= 0)
    return `have weights that sum to ${rounded(all.weight)}, so they have no efficiency, and they lower their class's yield. Check the weight and the scale, unless they are there to be subtracted.`;
  const test = yieldOf(tallies, ({ test }) => test);
  if (!isSplit || test.weight > 0) return null;
  const which =
    test.rows === 0
      ? 'none of them is held out'
      : `the weights of those held out sum to ${rounded(test.weight)}`;
  return `have a yield of ${rounded(all.weight)}, but ${which}, so the test figures cannot stand for them. Hold out more, or simulate more.`;
}

export async function* sumsWithoutYield(events: Events): AsyncIterable<Finding> {
  if (!hasPhysicalYields(events.analysis)) return;
  const selection = await selectionOf(events);
  const selected = (await selection.tallies()).filter(({ reach }) => reach === selection.steps);
  const hasTest = selected.some(({ status, test }) => status === Status.labelled && test);
  for (const [index, { name, use }] of events.analysis.samples.entries()) {
    for (const group of [...CLASSES, 'unlabelled']) {
      const own = selected.filter((tally) => tally.sample === index && groupOf(tally) === group);
      const reason = own.length > 0 && whyNoYield(own, hasTest && use === 'split' && group !== 'unlabelled');
      if (reason)
        yield problem(
          'weights',
          [],
          `The ${events.analysis.target?.kind === 'values' && group === 'signal' ? '' : `${group} `}events of "${name}" ${reason}`,
        );
    }
  }
}

export async function* signsOfWeights(events: Events): AsyncIterable<Finding> {
  const expressions = sampleWeights(events).filter((weight) => weight !== null);
  if (expressions.length === 0 || !hasPhysicalYields(events.analysis)) return;
  const selection = await selectionOf(events);
  const { weights, badWeights: bad } = selection;
  const rows = await selection.rows('all');
  // These count the weights below zero and at zero, and sum the size of the former and of all.
  const sums = new Float64Array(4);
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      const weight = weights[rows[at]];
      sums[3] += Math.abs(weight);
      if (weight > 0 || bad?.[rows[at]]) continue;
      sums[weight < 0 ? 0 : 1]++;
      sums[2] -= weight;
    }
  });
  const [negative, zero, negativeSize, size] = sums;
  const share = Number(((100 * negativeSize) / size).toPrecision(2));
  const messages = [
    negative > 0 &&
      `The weight is negative in ${counted(negative, 'row')}, with ${share}% of the absolute weight. Yields, measures and training keep the sign, and a learner that cannot says so.`,
    zero > 0 &&
      `The weight is 0 in ${counted(zero, 'row')}, which count for nothing in training and in weighted measures.`,
  ];
  const columns = [...columnsBehind(events.analysis, expressions)];
  for (const message of messages) if (message) yield note('weights', columns, message);
}
