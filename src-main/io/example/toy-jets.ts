import { randomNormal, randomPoisson } from 'd3-random';
import type { Report } from '../../contract/progress.ts';
import type { ColumnInfo } from '../../contract/sources.ts';
import { randomStream } from '../../numerics/random.ts';
import type { Batch } from '../batch.ts';
import { measureJet, type Recorder } from './observables.ts';
import { jetMaker } from './shower.ts';

const JETS = 20_000;
const SEED = 1;
const GLUON_SHARE = 0.8;
const WRONG_LABEL_SHARE = 0.03;
const NOISE_COLUMNS = Array.from({ length: 8 }, (_, index) => String(index + 1));

/** Toy quark (`label` 1) and gluon (0) jets, the same at every call. They are no simulation of real physics. */
export function toyJets(report: Report): { columns: ColumnInfo[]; batch: Batch } {
  const random = randomStream(SEED, 'toy jets');
  const makeJet = jetMaker(random);
  const normal = randomNormal.source(random)();
  const drawVertices = randomPoisson.source(random)(25);

  const labels = new Int32Array(JETS);
  const features: { name: string; values: Float32Array }[] = [];
  for (let row = 0; row < JETS; row++) {
    let column = 0;
    const record: Recorder = (group, name, value) => {
      if (row === 0) features.push({ name: `${group}_${name}`, values: new Float32Array(JETS) });
      features[column++].values[row] = value;
    };
    const quark = random() >= GLUON_SHARE;
    labels[row] = Number(random() < WRONG_LABEL_SHARE ? !quark : quark);
    const pt = 80 / (1 - 0.999 * random()) ** 0.25;
    const vertices = drawVertices();
    record('jet', 'eta', 2.4 * (random() - random()));
    record('jet', 'phi', Math.PI * (2 * random() - 1));
    record('pileup', 'vertices', vertices);
    measureJet(makeJet(quark, pt, vertices), record);
    for (const name of NOISE_COLUMNS) record('noise', name, normal());
    if (row % 1000 === 0) report({ fraction: row / JETS, message: 'Generating toy jets' });
  }
  return {
    columns: [
      { name: 'label', type: 'int32', list: false },
      ...features.map(({ name }): ColumnInfo => ({ name, type: 'float32', list: false })),
    ],
    batch: {
      rows: JETS,
      columns: [labels, ...features.map(({ values }) => values)].map((values) => ({ values })),
    },
  };
}
