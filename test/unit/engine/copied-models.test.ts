import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Engine } from '../../../src-main/engine/engine.ts';
import { cli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 1000, twoGaussians);
const saved = join(folder, "it's saved.json");
const entry = resolve(import.meta.dirname, '../../../dist/cli.js');
const engine = new Engine(1);
const models = {};
afterAll(() => engine.close());

const made = async (kind, options) => (await engine.runs.complete(kind, options)).id;

beforeAll(async () => {
  await engine.api.openFiles({ paths: [file] });
  await engine.api.edit({ edit: { seed: 3, chosen: ['b', 'noise'] } });
  models.narrow = await made('train', { learner: 'tree', settings: { depth: 2 } });
  models.blend = (await engine.api.auto({ seconds: 3600, trials: 2, construct: false })).id;
  await engine.api.edit({ edit: { chosen: null } });
  models.wide = await made('train', { learner: 'tree', settings: { depth: 3 } });
  const fisher = await made('train', { learner: 'fisher' });
  models.average = await made('combine', { models: [models.narrow, models.wide], method: 'average' });
  models.nested = await made('combine', { models: [models.average, fisher], method: 'stack' });
  models.retrained = await made('retrain', { model: models.nested });
  await engine.api.saveModel({ id: models.narrow, path: saved });
  models.file = (await engine.api.openModel({ path: saved, missing: [], guess: true })).id;
  const workingPoint = { kind: 'score', score: 0.625 };
  await engine.api.edit({ edit: { evaluation: { workingPoint } } });
}, 60_000);

/** Runs the copied command in a real shell, and gives what its last part prints. */
async function typed(kind, options) {
  const command = await engine.api.commandLine({ kind, options });
  const script = `separatrix() { "$0" "$ENTRY" "$@" --threads 1 --json; }; ${command}`;
  const env = { ...process.env, ENTRY: entry };
  const output = execFileSync('sh', ['-c', script, process.execPath], { env, stdio: 'pipe' });
  return JSON.parse(String(output).trim().split('\n').at(-1));
}

test.each(['nested', 'retrained', 'file', 'blend'])(
  'the copied apply gives the scores of the %s model',
  async (name) => {
    const [clicked, copied] = ['clicked', 'copied'].map((how) => join(folder, `${name}-${how}.csv`));
    const order = {
      model: { run: models[name] },
      paths: [file],
      renames: [],
      missing: [],
      guess: true,
      keep: [],
      ids: null,
      threshold: null,
      raw: false,
    };
    await engine.api.applyModel({ ...order, out: clicked });
    await typed('apply', { ...order, out: copied });
    expect(readFileSync(copied, 'utf8')).toBe(readFileSync(clicked, 'utf8'));
  },
);

test.each(['average', 'file'])(
  'the copied export of the %s model is the same, with its cut',
  async (name) => {
    const order = { format: 'python', out: join(folder, `${name}.py`), raw: false };
    await engine.api.exportModel({ ...order, model: { run: models[name] } });
    const clicked = readFileSync(order.out, 'utf8');
    expect(await typed('export', { ...order, model: models[name] })).toMatchObject({ cut: 0.625 });
    expect(readFileSync(order.out, 'utf8')).toBe(clicked);
  },
);

test('the copied command cross-validates a stack', async () => {
  const options = { model: models.nested, folds: 2 };
  const { result } = await engine.runs.complete('crossValidate', options);
  expect((await typed('crossValidate', options)).folds).toEqual(result.folds);
});

test("the copied command gives a stack's importances", async () => {
  const options = { model: models.nested };
  const { result } = await engine.runs.complete('importance', options);
  expect(await typed('importance', options)).toEqual({ importance: result });
});

test('the copied study compares a model from a file with an average on other features', async () => {
  const options = { model: models.file, other: models.average };
  const { result } = await engine.runs.complete('compareModels', options);
  expect(await typed('compareModels', options)).toEqual({ compareModels: result });
});

test("the copied command writes other models' scores among the results", async () => {
  const [out, others] = [join(folder, 'results.root'), [models.narrow, models.average]];
  const clicked = await engine.api.writeResults({ models: [models.wide, ...others], out, bins: 7 });
  const scores = () => {
    cli('convert', `${out}:${clicked.trees[0]}`, '--no-guesses', '--out', `${out}.csv`);
    return readFileSync(`${out}.csv`, 'utf8');
  };
  const expected = scores();
  const { results } = await typed('outputs', { model: models.wide, others, results: out, resultsBins: 7 });
  expect(results).toEqual(clicked);
  expect(scores()).toBe(expected);
});

test.each([
  [['--design', '{"kind":'], 'It must be valid JSON.'],
  [['--design', '{"kind":"stack","children":["bdt"]}'], 'children'],
  [['--design', '{"kind":"stak","children":["bdt"]}'], 'There is no kind of design "stak".'],
  [['--design', '{"kind":"bag","count":-1,"children":["bdt"]}'], '--design: kind'],
  [['--design', '{"kind":"half","children":[{"kind":"retrain","children":["bdt"]}]}'], 'cannot be part'],
  [['--design', 'bdt', '--set', 'depth=2'], 'takes no --model or --set'],
  [['--design', JSON.stringify({ kind: 'file', path: saved }), '--out', saved], 'one of the inputs'],
])('a design that cannot work is refused (%#)', (words, message) => {
  expect(cli('train', file, ...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
