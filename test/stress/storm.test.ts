import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Engine } from '../../src-main/engine/engine.ts';
import { randomStream } from '../../src-main/numerics/random.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { expectNothingLeft, faultOf, stressFolder } from './support.ts';

const folder = stressFolder();
const files = [1, 2].map((seed) => writeEvents(join(folder, `events-${seed}.csv`), 3000, twoGaussians, seed));
const SEEDS = (process.env.STORM_SEEDS ?? '1,2').split(',').map(Number);
const STEPS = 150;

/** What a hurried user can do. Each waits for nothing. */
function actionsOf(engine, pick, path) {
  const { api } = engine;
  const edit = (parts) => api.edit({ edit: parts });
  const run = (kind, options = {}) => api.startRun({ kind, options }).then(api.runResult);
  const model = () => pick(engine.state.runs.filter(({ kind }) => kind === 'train'))?.id ?? 'none';
  const session = () => path(pick(['one.separatrix', 'two.separatrix']));
  const train = () => run('train', { learner: pick(['bdt', 'fisher', 'tree']) });
  const cancel = () => api.cancelJob({ id: pick(engine.queue.statuses)?.id ?? 'none' });
  return {
    cut: () => edit({ cuts: [{ expression: pick(['a > -1', 'b < 1', 'a > 99', 'c > 0']), enabled: true }] }),
    uncut: () => edit({ cuts: [] }),
    choose: () => edit({ chosen: pick([null, ['a'], ['a', 'b']]) }),
    seed: () => edit({ seed: pick([1, 2]), settings: { bdt: { trees: pick([5, 20]) } } }),
    formula: () => edit({ formulas: [{ name: 'c', expression: pick(['a * b', 'a + noise']) }] }),
    rename: () =>
      api.renameColumns({
        renames: [
          pick([
            { from: 'noise', to: 'n' },
            { from: 'n', to: 'noise' },
          ]),
        ],
      }),
    undo: () => api.undo({}),
    redo: () => api.redo({}),
    addFile: () => api.openFiles({ paths: [pick(files)] }),
    histograms: () => api.histograms({ columns: ['a', 'b'], bins: 20 }),
    overview: () => Promise.all([api.overview({}), api.dataFindings({}), api.cutFlow({})]),
    train,
    trainAgain: train,
    trainOnceMore: train,
    rank: () => run('rank'),
    tune: () => run('tune', { search: 'random', trials: 2, folds: 2 }),
    importance: () => run('importance', { model: model() }),
    review: () => api.review({ id: model(), cut: 0.5 }),
    cancel,
    cancelAgain: cancel,
    saveModel: () => api.saveModel({ id: model(), path: path('model.json') }),
    export: () =>
      api.exportModel({ model: { run: model() }, format: 'python', out: path('model.py'), raw: false }),
    convert: () => api.convert({ path: path('events.parquet') }),
    save: () => api.saveSession({ path: session(), overwrite: true }),
    open: () => api.openSession({ path: session() }),
    startAfresh: () => Promise.all([api.newSession({}), api.openFiles({ paths: [files[0]] })]),
  };
}

test.each(SEEDS)(
  'a storm of edits, runs, cancels, saves and opens leaves the session whole: seed %i',
  async (seed) => {
    const random = randomStream(seed, 'storm');
    const pick = (items) => items[Math.floor(random() * items.length)];
    const path = (name) => join(folder, `${seed}-${name}`);
    const engine = new Engine();
    const { api } = engine;
    await engine.launch([files[0]]);
    engine.listen(() => undefined);

    const actions = Object.entries(actionsOf(engine, pick, path));
    const calls = [];
    for (let step = 0; step < STEPS; step++) {
      const [name, act] = pick(actions);
      calls.push(faultOf(act()).then((fault) => (fault ? `${name}: ${fault.stack}` : [])));
      // Pauses let jobs get somewhere, however slow the machine.
      if (random() < 0.15) await pick(calls.slice(-5));
      else if (random() < 0.5) await setTimeout(30 * random());
    }
    expect((await Promise.all(calls)).flat()).toEqual([]);
    expect(engine.queue.statuses).toEqual([]);
    expect(engine.state.runs.filter(({ state }) => state === 'running')).toEqual([]);

    // Its caches must give what an engine with no history gives.
    if (engine.state.analysis.samples.length === 0) await api.openFiles({ paths: files });
    await api.edit({ edit: { cuts: [], chosen: null } });
    const { result } = await engine.runs.complete('train', {});
    await api.saveAnalysis({ path: path('analysis.json') });
    await api.saveSession({ path: path('last.separatrix'), overwrite: true });
    await engine.close();
    const calm = new Engine();
    await calm.api.openSession({ path: path('analysis.json') });
    expect((await calm.runs.complete('train', {})).result.test).toEqual(result.test);

    for (const saved of ['one', 'two', 'last'].map((name) => path(`${name}.separatrix`)).filter(existsSync)) {
      await calm.api.openSession({ path: saved });
      await Promise.all(calm.state.runs.filter(({ state }) => state === 'done').map(calm.api.runResult));
    }
    await calm.close();
    await expectNothingLeft(folder);
  },
);
