// Files as each released format version wrote them. They must open in every later release, so never rewrite them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';

const fixtures = resolve(import.meta.dirname, '../../fixtures');
const out = join(scratchFolder(), 'scores.csv');

describe.each(readdirSync(fixtures).filter((name) => name.startsWith('version-')))('%s', (version) => {
  const fixture = (name) => join(fixtures, version, name);
  const expected = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

  async function expectScores(engine, model, scores) {
    const options = { renames: [], keep: [], ids: null, threshold: null, raw: false };
    await engine.api.applyModel({ ...options, model, paths: [fixture('new-events.csv')], out });
    const cells = readFileSync(out, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(',')[0]);
    expect(cells.map((cell) => (cell === '' ? null : Number(cell)))).toEqual(
      scores.map((score) => score && expect.closeTo(score, 5)),
    );
  }

  test('a model file gives its scores', async () => {
    await expectScores(await engineWith(), { path: fixture('model.json') }, expected.scores[expected.model]);
  });

  test('a session opens with its events, its results and a model of every kind', async () => {
    const engine = await engineWith();
    await engine.api.openSession({ path: fixture('session.separatrix') });
    expect(engine.state.runs.map(({ state }) => state)).toEqual(Array(10).fill('done'));
    expect((await engine.api.runResult({ id: expected.model })).test.auc).toBe(expected.auc);
    expect((await engine.api.columnStatistics({ columns: ['event'] }))[0]).toMatchObject({
      min: 1000,
      max: 1199,
    });
    for (const [run, scores] of Object.entries(expected.scores)) await expectScores(engine, { run }, scores);
  });

  test('an analysis file gives the analysis of its session', async () => {
    const engine = await engineWith();
    const analyses = [];
    for (const name of ['analysis.json', 'session.separatrix']) {
      await engine.api.openSession({ path: fixture(name) });
      analyses.push({
        ...engine.state.analysis,
        samples: engine.state.analysis.samples.map(({ name, role }) => [name, role]),
      });
    }
    expect(analyses[0]).toEqual(analyses[1]);
  });
});
