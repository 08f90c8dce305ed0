import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCopied } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { isWindows } from '../../support/system.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const name = isWindows ? "it's $HOME & Δ.csv" : `it's $HOME "Δ".csv`;
const file = writeEvents(join(scratchFolder(), name), 2000, twoGaussians);

async function editedEngine() {
  const engine = await engineWith(file);
  const edit = {
    seed: 4,
    chosen: ['a', 'b'],
    cuts: [{ expression: 'noise > -2 && a < 4', enabled: true }],
    settings: { bdt: { trees: 30, depth: 2 }, mlp: { layers: [8, 4], epochs: 3 } },
  };
  await engine.api.edit({ edit });
  return engine;
}

/** Runs an action in the engine, and its copied command in a real shell. */
async function both(engine, kind, options) {
  const command = await engine.api.commandLine({ kind, options });
  return [(await engine.runs.complete(kind, options)).result, runCopied(command)];
}

test.each([
  ['train', { learner: 'mlp' }, ({ test }) => test.auc],
  ['crossValidate', { folds: 3 }, ({ folds }) => folds],
  [
    'tune',
    { learner: 'mlp', search: 'grid', over: { layers: { values: [[4], [4, 4]] } } },
    ({ trials }) => trials,
  ],
  ['rank', {}, ({ features }) => features.map(({ name, score }) => [name, score])],
  ['select', { selector: 'cfs' }, ({ selected }) => selected],
])('the command copied for %s gives the same numbers', async (kind, options, numbersOf) => {
  const [clicked, typed] = await both(await editedEngine(), kind, options);
  expect(numbersOf(typed)).toEqual(numbersOf(clicked));
});

test("so does that for a selector, with its learner's own settings", async () => {
  const engine = await editedEngine();
  await engine.api.edit({ edit: { selectorSettings: { rfe: { model: 'bdt', folds: 2 } } } });
  const [clicked, typed] = await both(engine, 'select', { selector: 'rfe' });
  expect(typed.plot).toEqual(clicked.plot);
});

test('so do those for trained models, even stale ones', async () => {
  const engine = await editedEngine();
  const [first, second] = await Promise.all(
    ['bdt', 'mlp'].map((learner) => engine.runs.complete('train', { learner })),
  );
  await engine.api.edit({ edit: { seed: 5, settings: {} } });
  const [curve, { efficiencyCurve }] = await both(engine, 'efficiencyCurve', {
    model: second.id,
    column: 'noise',
    cut: 0.6,
  });
  expect(efficiencyCurve).toEqual(curve);
  const [comparison, { compareModels }] = await both(engine, 'compareModels', {
    model: first.id,
    other: second.id,
  });
  expect(compareModels).toEqual(comparison);
  const [clicked, typed] = await both(engine, 'combine', { models: [first.id, second.id], method: 'stack' });
  expect(typed.test.auc).toBe(clicked.test.auc);
});
