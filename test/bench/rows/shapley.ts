import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportOf } from '../../../src-main/formats/exports/index.ts';
import { explain } from '../../../src-main/models/shapley/index.ts';
import { allRows, joined } from '../../../src-main/numerics/rows.ts';
import { modelOf } from '../../support/toy-frames.ts';
import { fitter, FIXED } from '../boosting.ts';
import { pythonPeers, type Row, timed } from '../row.ts';
import { dataFolder, tables } from '../table.ts';

const shape = { events: 100_000, features: 28 };
const settings = { ...FIXED, trees: 300 };
/** The peers would take minutes, so they explain so many of the events, and their times are scaled up. */
const PEER_EVENTS = 2500;
const [model, values] = ['shapley-model.json', 'shapley-values.f64'].map((name) => join(dataFolder, name));

export const rows: Row[] = [
  {
    name: 'shapley',
    title: 'Shapley values, 100,000 × 28, 300 trees of depth 6',
    target: 3,
    async ours() {
      const [train, test] = Object.values(tables(shape)).map((table) => table.frame());
      const classifier = fitter(train, settings)();
      const { seconds, result } = timed(() => explain(classifier, test, allRows(test.rowCount)));
      const columns = [...result.values, result.base].map((column) => column.subarray(0, PEER_EVENTS));
      writeFileSync(values, joined(Float64Array, columns));
      const { files } = await exportOf(modelOf(classifier, train), 'xgboost', 'model.json');
      writeFileSync(model, files[0].content);
      return { seconds };
    },
    peers() {
      const { train, test } = tables(shape);
      return pythonPeers('shapley.py', {
        train: train.folder,
        test: test.folder,
        settings,
        model,
        values,
        events: PEER_EVENTS,
      });
    },
  },
];
