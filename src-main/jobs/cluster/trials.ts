// Both ends of a trial that a batch job does. Searches read its outcome just as they would one that was made here.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { range } from 'd3-array';
import { z } from 'zod';
import type { BatchOrder } from '../../contract/cluster.ts';
import { choiceOf } from '../../contract/design.ts';
import { classifierSchema } from '../../contract/model/classifier.ts';
import { partsFit } from '../../contract/model/fits.ts';
import { type Report, stageOf } from '../../contract/progress.ts';
import { quantilesOf } from '../../contract/target.ts';
import { counted } from '../../contract/wording.ts';
import type { Fold } from '../../frames/folds.ts';
import type { Frame } from '../../frames/frame.ts';
import { openFrame, saveFrame } from '../../frames/portable.ts';
import { type Evaluator, type Outcome, scoredRows, sharedFits, type Trial } from '../../learners/trials.ts';
import { project } from '../../metrics/discriminant.ts';
import { type Expectation, outputsIn } from '../../metrics/scored.ts';
import { digest } from '../../store/cache.ts';
import { type FoldConstruction, foldEvaluator } from '../runs/fold-evaluator.ts';
import {
  damagedAnswer,
  isAnswered,
  type Layout,
  layoutOf,
  publish,
  readAnswer,
  writeAnswer,
} from './folder.ts';

/** Where a run finds the answers to its trials. Unless it `orders` those that are missing, it does them itself. */
export interface TrialFolder {
  folder: string;
  orders: boolean;
}

/** The trials share one fit. A run has one frame and one expectation, which are stored once. */
export interface TrialsWork {
  kind: 'trials';
  trials: Trial[];
  expects: boolean;
  construction?: FoldConstruction;
}

const POLL_MS = 50;

const expectationPath = (layout: Layout): string => join(layout.events, 'expectation');

/** The numbers follow: for each side of each trial, its values and then its outputs. */
const headSchema = z.array(classifierSchema.nullable());

function outputCount({ target }: Frame, { design }: Trial): number {
  if (target.kind === 'values') return quantilesOf(design)?.length ?? 1;
  return target.count > 2 ? target.count : 1;
}

/** The answer came from another computer, so every length and index in it is checked. */
function outcomesIn(
  layout: Layout,
  { key, work: { trials } }: BatchOrder<TrialsWork>,
  frame: Frame,
  fold: Fold,
): Omit<Outcome, 'index'>[] {
  const { head, numbers } = readAnswer(layout, key, headSchema.length(trials.length));
  let taken = 0;
  const take = (count: number): Float64Array => {
    if (taken + count > numbers.length) throw damagedAnswer(layout, key);
    return numbers.slice(taken, (taken += count));
  };
  const outcomes = trials.map((trial, position) => {
    const { reads, metrics = [], features = frame.columns, discriminant, design } = trial;
    const [classifier, count] = [head[position], outputCount(frame, trial)];
    if (!reads && !(classifier && partsFit(classifier, features.length, count)))
      throw damagedAnswer(layout, key);
    const sides = scoredRows(frame, fold, trial).map((rows) => {
      const values = [...take(metrics.length)];
      const outputs = reads === 'values' ? null : range(count).map(() => take(rows.length));
      const events = outputs && project(outputs, frame, rows, discriminant, quantilesOf(design));
      return { rows, values, events };
    });
    return { classifier, sides };
  });
  if (taken < numbers.length) throw damagedAnswer(layout, key);
  // What a trial said that it would not read is null.
  return outcomes as Omit<Outcome, 'index'>[];
}

function titleOf({ message, design, features }: Trial): string {
  const on = features ? ` on ${counted(features.length, 'feature')}` : '';
  return message ?? `A trial of ${choiceOf(design).learner}${on}`;
}

/** Gives an evaluator like `own` that takes outcomes from the folder. Its orders go to the parent, which has them done. */
export function delegated(
  { folder, orders }: TrialFolder,
  toParent: Report,
  frame: Frame,
  own: Evaluator,
  construction?: FoldConstruction,
): Evaluator {
  const layout = layoutOf(folder);
  const foreseen = new Set<string>();
  let unsent: BatchOrder<TrialsWork>[] = [];

  function orderFor(group: Trial[]): BatchOrder<TrialsWork> {
    const trials = group.map((trial) => ({ ...trial, message: undefined, expectation: undefined }));
    const { expectation } = group[0];
    const work = { kind: 'trials', trials, expects: expectation !== undefined, construction } as const;
    return { key: digest(work), title: titleOf(group[0]), work };
  }

  function foresee(trials: Trial[]): void {
    if (!orders) return;
    for (const indices of sharedFits(trials)) {
      const group = indices.map((index) => trials[index]);
      const order = orderFor(group);
      if (foreseen.has(order.key) || isAnswered(layout, order.key)) continue;
      if (foreseen.size === 0) saveFrame(frame, layout.events);
      if (order.work.expects && !existsSync(expectationPath(layout)))
        publish(expectationPath(layout), serialize(group[0].expectation));
      foreseen.add(order.key);
      unsent.push(order);
    }
  }

  /** All that has been foreseen by now goes in one array. */
  function waitFor(key: string): void {
    if (isAnswered(layout, key)) return;
    toParent({ fraction: null, orders: unsent });
    unsent = [];
    // Searches are plain loops, and this process has nothing else to do.
    while (!isAnswered(layout, key)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }

  function* evaluate(trials: Trial[], report: Report<never> = () => undefined): Generator<Outcome> {
    for (const { fold, optional } of trials) if (!optional) own.foldOf(fold);
    foresee(trials);
    const groups = sharedFits(trials);
    for (const [done, indices] of groups.entries()) {
      const group = indices.map((index) => trials[index]);
      const [order, fold] = [orderFor(group), own.usableFold(group[0].fold)];
      if (!fold) continue;
      const stage = stageOf(report, done, groups.length, group[0].message);
      stage({ fraction: 0 });
      if (orders) waitFor(order.key);
      const outcomes =
        orders || existsSync(layout.answer(order.key))
          ? outcomesIn(layout, order, frame, fold)
          : [...own.evaluate(group, stage)];
      yield* outcomes.map((outcome, position) => ({ ...outcome, index: indices[position] }));
    }
  }
  return { ...own, evaluate, foresee };
}

/** A job's trials share their events, bins and folds. */
let bench: { evaluator: Evaluator; expectation?: Expectation } | undefined;

export async function doTrials(layout: Layout, key: string, work: TrialsWork): Promise<void> {
  const { trials, expects, construction } = work;
  bench ??= { evaluator: await foldEvaluator(openFrame(layout.events), construction) };
  const expectation = expects
    ? (bench.expectation ??= deserialize(readFileSync(expectationPath(layout))) as Expectation)
    : undefined;
  const outcomes = [...bench.evaluator.evaluate(trials.map((trial) => ({ ...trial, expectation })))];
  const [{ reads }] = trials;
  const numbers = outcomes
    .flatMap(({ sides }) => sides)
    .flatMap(({ values, events }) => [
      Float64Array.from(values),
      ...(reads === 'values' ? [] : outputsIn(events)),
    ]);
  const head = outcomes.map(({ classifier }) => (reads ? null : classifier));
  writeAnswer(layout, key, head, numbers);
}
