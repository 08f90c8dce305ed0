import { group, range } from 'd3-array';
import { type Report, stageOf } from '../contract/progress.ts';
import type { PairScreen } from '../contract/runs/features/ranking.ts';
import { type Interaction, type PairEvents, screenTrio } from '../kernels/pairs.ts';
import { scaledWeights } from '../kernels/strata.ts';
import type { TrainingSet } from '../learners/learner.ts';
import { oneRowPerEvent, thinRows } from '../frames/sampling.ts';
import { gather } from '../kernels/gather.ts';
import { classSums, effectiveCounts } from '../frames/classes.ts';
import { filterRows, joined } from '../numerics/rows.ts';
import { evenChiSquareTail } from '../numerics/tails.ts';
import { effectiveCount } from '../statistics/scores.ts';
import { contrastsOf } from './contrasts.ts';
import { levelledColumns } from './levels.ts';
import { requirePairable } from './table.ts';

const LEVELS = 4;
/** Those of one feature within each level of the other. The statistic is at most that χ², so the test errs on the safe side. */
const DEGREES = LEVELS * (LEVELS - 1);
/** The chance that a table of pure noise shows any pair. */
const FALSE_ALARM = 0.001;
/** Of each class. The kernel's sums are float32. */
const MAX_EVENTS = 250_000;
const MAX_PAIRS = 100;

function packTrios(given: TrainingSet, report: Report<never>): PairEvents {
  const { frame } = given;
  const [background, signal] = [0, 1].map((label) =>
    thinRows(
      filterRows(given.rows, (row) => frame.labels[row] === label),
      MAX_EVENTS,
    ),
  );
  const rows = joined(Uint32Array, [background, signal]);
  const training = { ...given, rows };
  const trios = range(0, frame.columns.length, 3).map(() => new Uint8Array(rows.length));
  for (const [index, { bins, levelOfBin }] of levelledColumns(
    training,
    { levels: LEVELS, missingApart: false },
    report,
  ).entries()) {
    const [codes, shift] = [trios[Math.floor(index / 3)], 2 * (index % 3)];
    for (let at = 0; at < rows.length; at++) codes[at] |= levelOfBin[bins[rows[at]]] << shift;
  }

  const labels = gather(frame.labels, rows);
  const signed = gather(given.weights, rows);
  const divisors = classSums({ labels, weights: signed }).map(
    ({ weight, weightSquared }) => weight / effectiveCount(weight, weightSquared),
  );
  const weights = new Float32Array(scaledWeights({ labels, weights: signed }, divisors, 1));
  return { trios, weights, backgroundCount: background.length };
}

const synergy = ({ together, alone }: Pick<Interaction, 'together' | 'alone'>): number =>
  together - alone[0] - alone[1];

/** It is one of so many `contrasts`, in any of which a pair may do well by luck. */
function screenTwoClasses(given: TrainingSet, contrasts: number, report: Report<never>): PairScreen {
  const training = oneRowPerEvent(given);
  const { columns, labels } = training.frame;
  const fewer = Math.min(...effectiveCounts({ labels, weights: training.weights }, training.rows));
  requirePairable(training.frame);
  const screened = (columns.length * (columns.length - 1)) / 2;
  // Williams's correction, as a G statistic runs high when cells hold few events.
  const inflation = 1 + (LEVELS ** 2 + 1) / (4 * fewer);
  const chance = (statistic: number): number =>
    contrasts * screened * evenChiSquareTail(statistic / inflation, DEGREES);
  let least = DEGREES * inflation;
  while (chance(least) > FALSE_ALARM) least *= 1.01;

  const events = packTrios(training, stageOf(report, 0, 10, 'Binning'));
  const found = events.trios.flatMap((_, trio, { length }) => {
    report({ fraction: 1 - 0.9 * (1 - trio / length) ** 2, message: 'Screening pairs' });
    return screenTrio(events, trio, least).filter((pair) => synergy(pair) > pair.together / 2);
  });
  const pairs = found.sort((a, b) => synergy(b) - synergy(a)).slice(0, MAX_PAIRS);
  return {
    screened,
    pairs: pairs.map(({ columns: [a, b], together, alone, statistic }) => ({
      features: [columns[a].name, columns[b].name],
      together,
      alone,
      p: chance(statistic),
    })),
  };
}

/** The pairs that gain significantly from each other, and tell at least twice as much together as apart. */
export function screenPairs(training: TrainingSet, report: Report<never>): PairScreen {
  const screens = contrastsOf(training).map((contrast, index, { length }) =>
    screenTwoClasses(contrast, length, length > 1 ? stageOf(report, index, length) : report),
  );
  const all = screens.flatMap(({ pairs }) => pairs).sort((a, b) => synergy(b) - synergy(a));
  const byPair = group(all, ({ features }) => JSON.stringify(features));
  return {
    screened: screens[0].screened,
    pairs: Array.from(byPair.values(), ([best]) => best).slice(0, MAX_PAIRS),
  };
}
