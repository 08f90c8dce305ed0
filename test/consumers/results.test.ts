import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { engineWith } from '../support/engine.ts';
import { runMacro } from '../support/root-peer.ts';
import { scratchFolder } from '../support/scratch.ts';
import { gaussians } from '../support/toy-frames.ts';
import { hasConsumers, numbersOf, program } from './support.ts';

const folder = scratchFolder();

test.skipIf(!hasConsumers)('ROOT reads the results file, whose histograms hold whole samples', async () => {
  const { columns, labels } = gaussians(1000, 'results');
  const [x, y] = columns.map((column) => column.values());
  const fileOf = (name, keeps, weight) => {
    const rows = Array.from(labels, (label, row) => (keeps(label) ? `${x[row]},${y[row]},${weight}\n` : ''));
    writeFileSync(join(folder, name), `x,y,weight\n${rows.join('')}`);
    return join(folder, name);
  };
  const engine = await engineWith(
    fileOf('signal.csv', (label) => label === 1, 0.5),
    fileOf('background.csv', (label) => label === 0, 3),
    fileOf('data.csv', () => true, 1),
  );
  const runs = [
    await engine.runs.complete('train', {}),
    await engine.runs.complete('train', { learner: 'fisher' }),
  ];
  await engine.api.edit({ edit: { evaluation: { unblinded: true } } });
  const out = join(folder, 'results.root');
  const { trees } = await engine.api.writeResults({ models: runs.map(({ id }) => id), out, bins: 10 });
  expect(trees).toEqual(['TrainTree', 'TestTree', 'DataTree']);

  const printed = runMacro(program('read_results.C'), out).trim().split('\n').at(-1);
  const [events, signal, signalWeight, backgroundWeight, data, auc, fisherAuc] = numbersOf(printed);
  expect([events, signal, data]).toEqual([1000, 500, 1000]);
  expect(signalWeight).toBeCloseTo(250, 6);
  expect(backgroundWeight).toBeCloseTo(1500, 6);
  expect(auc).toBeCloseTo(runs[0].result.test.auc, 6);
  expect(fisherAuc).toBeCloseTo(runs[1].result.test.auc, 6);
});
