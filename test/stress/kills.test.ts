import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { Engine } from '../../src-main/engine/engine.ts';
import { cliJson } from '../support/cli.ts';
import { childrenOf } from '../support/engine.ts';
import { twoGaussians, writeEvents } from '../support/toy-events.ts';
import { command, expectNothingLeft, leftovers, stressFolder } from './support.ts';

const folder = stressFolder();
const events = writeEvents(join(folder, 'events.csv'), 60_000, twoGaussians);
const [model, scores, saved] = ['model.json', 'scores.csv', 'work.separatrix'].map((name) =>
  join(folder, name),
);
const APPLY = { paths: [events], renames: [], keep: [], ids: null, threshold: null, raw: false };

function killChildren() {
  for (const pid of childrenOf(process.pid)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It had just ended.
    }
  }
}

/** Each gives what must not depend on how often it was killed. */
const work = {
  import: ({ api }) =>
    api.openFiles({ paths: [events] }).then(() => api.columnStatistics({ columns: ['a'] })),
  train: async ({ runs }) => (await runs.complete('train', {})).result.test,
  tune: async ({ runs }) => {
    const { result } = await runs.complete('tune', { search: 'random', trials: 3, folds: 2 });
    return result.trials.map(({ settings, auc }) => ({ settings, auc }));
  },
  apply: async ({ api, runs }) => {
    await api.saveModel({ id: runs.start('train', {}).id, path: model });
    await api.applyModel({ ...APPLY, model: { path: model }, out: scores });
    return readFileSync(scores, 'utf8').slice(-10_000);
  },
  save: ({ api }) => api.saveSession({ path: saved, overwrite: true }),
  open: async (engine) => engine.api.openSession({ path: saved }).then(() => engine.state.analysis),
};

async function resultsOf(perform) {
  const engine = new Engine();
  await engine.api.edit({ edit: { settings: { bdt: { trees: 30 } } } });
  const results = {};
  for (const [name, step] of Object.entries(work)) results[name] = await perform(() => step(engine), name);
  await engine.close();
  return results;
}

test('a child killed at any moment costs its job, which then gives the same result', async () => {
  const expected = await resultsOf((step) => step());
  const killed = new Set();
  const results = await resultsOf(async (step, name) => {
    for (let delay = 0; ; delay = 2.5 * delay + 30) {
      const attempt = step().then(
        (result) => ({ result }),
        (error) => ({ error }),
      );
      for (let wait = delay; !(await Promise.race([attempt, setTimeout(wait)])); wait = 1) killChildren();
      const { result, error } = await attempt;
      if (!error) return result;
      expect(error.message).toMatch(/stopped unexpectedly.*can be run again/);
      expect(leftovers(folder).filter((path) => !path.startsWith('cache'))).toEqual([]);
      killed.add(name);
    }
  });
  expect(results).toEqual(expected);
  expect([...killed]).toEqual(Object.keys(work));
  await expectNothingLeft(folder);
});

test.each([
  { signal: 'SIGINT', wholeGroup: true, status: 130 },
  { signal: 'SIGTERM', wholeGroup: false, status: 143 },
  { signal: 'SIGKILL', wholeGroup: false, status: null },
])('$signal while a file is being written leaves nothing', async ({ signal, wholeGroup, status }) => {
  if (!existsSync(model)) cliJson('train', events, '--set', 'trees=30', '--out', model);
  rmSync(scores, { force: true });
  const [program, ...args] = [...command, 'apply', model, ...Array(20).fill(events), '--out', scores];
  const applying = spawn(program, args, { detached: true });
  const ended = Promise.all([once(applying, 'exit'), text(applying.stderr)]);
  const isWriting = () => leftovers(folder).some((name) => name.startsWith('.'));
  await vi.waitUntil(isWriting, { timeout: 60_000, interval: 10 });
  // Ctrl+C reaches the children too.
  process.kill(wholeGroup ? -applying.pid : applying.pid, signal);

  const [[code], errors] = await ended;
  expect(code).toBe(status);
  expect(errors).not.toMatch(/unexpectedly|\n\s+at /);
  expect(existsSync(scores)).toBe(false);
  // A killed process cannot clear up, so the next one does.
  if (signal === 'SIGKILL') cliJson('inspect', events);
  await expectNothingLeft(folder, applying.pid);
});
