import { expect, test } from 'vitest';
import { runKinds } from '../../../src-main/contract/runs/index.ts';
import { loadFrame } from '../../../src-main/frames/files.ts';
import { eventsBench } from '../../support/events.ts';

const { engine, analysis, csv, edit, load } = eventsBench();
const sample = (name, shift) =>
  csv(200, (row) => ({ x: ((37 * row) % 101) / 7 + shift, mass: row + 0.5 }), `${name}.csv`);
const files = [
  ...['--signal', sample('light', 1.1), sample('heavy', 2.2), '--background', sample('other', 0)],
  ...['--features', 'x', '--spectator', 'mass'],
];

test("a study's frame holds a spectator as an auxiliary column, apart from the model's features", async () => {
  await load(...files);
  const { id: model } = await engine.runs.complete('train', { learner: 'fisher' });
  const { id } = await engine.runs.complete('sculpting', { model, cut: 0.5 });
  const frame = loadFrame(await engine.data.frame(analysis(), 'test', engine.runs.record(id).request, {}));
  expect(frame.columns.map(({ name }) => name)).toEqual(['x']);
  expect(frame.auxiliary.map(({ name }) => name)).toEqual(['mass']);
  expect([...frame.auxiliary[0].values()]).toEqual([...frame.identity().entries].map((entry) => entry + 0.5));
});

test.each(['rank', 'redundancy', 'screenPairs', 'crossValidate', 'learningCurve', 'compareSets'])(
  'a request to %s names the weights that it learns with, and other weights make another run',
  async (kind) => {
    await load(...files);
    const weights = () => runKinds[kind].request(analysis(), runKinds[kind].options.parse({}), []).weights;
    const equal = engine.runs.idOf(kind, {});
    expect(weights()).toEqual({ signals: 'equal' });
    await edit({ evaluation: { ...analysis().evaluation, sumSignals: true } });
    expect(weights()).toEqual({});
    expect(engine.runs.idOf(kind, {})).not.toBe(equal);
  },
);
