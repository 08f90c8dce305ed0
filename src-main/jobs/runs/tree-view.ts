import type { TrainResult } from '../../contract/runs/train.ts';
import { centralRange } from '../../metrics/histograms.ts';
import { treeInputs, viewOfTree } from '../../models/trees-view.ts';
import { allRows } from '../../numerics/rows.ts';
import { thinRows } from '../../frames/sampling.ts';
import type { RunCode } from '../run.ts';
import { storedModel } from './model-folder.ts';

const DRAWN_EVENTS_PER_CLASS = 500;

export const treeViewRun: RunCode<'treeView'> = ({ index }, { used: [{ folder, result }] }) =>
  viewOfTree(storedModel(folder).classifier, (result as TrainResult).features, index);

export const treeEventsRun: RunCode<'treeEvents'> = ({ index, features }, { frames: { train }, used }) => {
  const ofClass = (label: number): number[] => [
    ...thinRows(
      allRows(train.rowCount).filter((row) => train.labels[row] === label),
      DRAWN_EVENTS_PER_CLASS,
    ),
  ];
  const rows = Uint32Array.from([...ofClass(0), ...ofClass(1)]).sort();
  const values = treeInputs(storedModel(used[0].folder).classifier, index, features, train, rows);
  return {
    ranges: values.map((column) => centralRange(column, 0.005)),
    events: [...rows]
      .map((row, at) => ({ signal: train.labels[row] === 1, values: values.map((column) => column[at]) }))
      .filter((event) => event.values.every(Number.isFinite)),
  };
};
