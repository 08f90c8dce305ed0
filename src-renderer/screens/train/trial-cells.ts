import { extent, groups, maxIndex, range, scaleLinear, scaleLog } from 'd3';
import { meritOf, type Trial } from '../../../src-main/contract/runs/tune.ts';
import { formatNumber } from '../../theme/format.ts';

const MAX_CLASSES = 8;

interface Classes {
  names: string[];
  indexOf(trial: Trial): number;
}

/** A setting's few values as they are, or its many values in ranges that are named after their middles. */
export function settingClasses(trials: Trial[], name: string | undefined): Classes {
  if (name === undefined) return { names: [''], indexOf: () => 0 };
  const values = [...new Set(trials.map(({ settings }) => settings[name]))];
  if (!values.every((value) => typeof value === 'number')) {
    const names = [...new Set(values.map(String))].sort();
    return { names, indexOf: ({ settings }) => names.indexOf(String(settings[name])) };
  }
  if (values.length <= MAX_CLASSES) {
    values.sort((a, b) => a - b);
    return {
      names: values.map((value) => formatNumber(value, 3)),
      indexOf: ({ settings }) => values.indexOf(settings[name] as number),
    };
  }
  const [low, high] = extent(values) as [number, number];
  const count = MAX_CLASSES - 2;
  const scale = (low > 0 && high / low > 10 ? scaleLog() : scaleLinear())
    .domain([low, high])
    .range([0, count]);
  return {
    names: range(count).map((index) => `≈${formatNumber(scale.invert(index + 0.5), 2)}`),
    indexOf: ({ settings }) => Math.min(Math.floor(scale(settings[name] as number)), count - 1),
  };
}

/** Gives the best score after each trial. The first is never dropped, as it has none to fall behind. */
export function bestSoFar(trials: Trial[]): number[] {
  let [best] = trials;
  return trials.map(
    (trial) => (best = !trial.dropped && meritOf(trial) > meritOf(best) ? trial : best).score,
  );
}

/** The best trial in each cell that has any. */
export function trialCells(
  trials: Trial[],
  across: Classes,
  up: Classes,
): { x: number; y: number; score: number; count: number }[] {
  return groups(trials, (trial) => `${across.indexOf(trial)} ${up.indexOf(trial)}`).map(([, inCell]) => {
    const best = inCell[maxIndex(inCell, meritOf)];
    return { x: across.indexOf(best), y: up.indexOf(best), score: best.score, count: inCell.length };
  });
}
