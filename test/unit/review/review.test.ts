import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const GENTLE = { bdt: { depth: 2, trees: 100, rate: 0.1, patience: 0 } };
let files = 0;
const eventsOf = (row, count = 6000) => writeEvents(join(folder, `events-${++files}.csv`), count, row, files);

async function reviewed(engine, edit = {}, cut = 0.5) {
  await engine.api.edit({ edit: { settings: GENTLE, ...edit } });
  const { id } = await engine.runs.complete('train', {});
  return Object.assign((await engine.api.review({ id, cut })).findings, { id });
}
const kinds = (findings) => findings.map(({ kind }) => kind);

test('a sound model with an independent spectator has no findings', async () => {
  const engine = await engineWith(eventsOf(twoGaussians));
  expect(kinds(await reviewed(engine, { features: ['a', 'b'], spectators: ['noise'] }))).toEqual([]);
});

test('a model that has memorised its events is overtrained, and the fix simplifies it', async () => {
  const engine = await engineWith(eventsOf(twoGaussians));
  const findings = await reviewed(engine, {
    settings: { bdt: { depth: 10, trees: 200, rate: 0.3, patience: 0 } },
  });
  expect([...findings]).toMatchObject([{ kind: 'overtraining', handled: false }]);
  expect(findings[0].fixes[0].edit.settings.bdt).toEqual({ depth: 5, trees: 200, rate: 0.3, patience: 0 });
});

test('a gap that leaves the scores true is a note, and no warning', async () => {
  const engine = await engineWith(eventsOf(twoGaussians));
  const findings = await reviewed(engine, { learner: 'forest', settings: { forest: { leaf: 5 } } });
  expect([...findings]).toMatchObject([{ kind: 'overtraining', handled: true, fixes: [] }]);
});

test('a perfect score names the feature behind it, and its fix cures it', async () => {
  const engine = await engineWith(
    eventsOf((draw) => {
      const event = twoGaussians(draw);
      return { ...event, giveaway: 10 * event.label + draw.normal() };
    }),
  );
  const [finding] = await reviewed(engine, { features: ['a', 'b', 'giveaway'] });
  expect(finding).toMatchObject({ kind: 'leak', columns: ['giveaway'] });
  expect(kinds(await reviewed(engine, finding.fixes[0].edit))).toEqual([]);
});

test('a model of noise is no better than chance', async () => {
  const engine = await engineWith(eventsOf(twoGaussians));
  expect(kinds(await reviewed(engine, { chosen: ['noise'] }))).toContain('no-separation');
});

test('a tight cut rests on too few events, and the fix loosens it enough', async () => {
  const engine = await engineWith(eventsOf(twoGaussians));
  const findings = await reviewed(engine, {}, 0.97);
  expect(kinds(findings)).toEqual(['few-events']);
  const { score } = findings[0].fixes[0].edit.evaluation.workingPoint;
  expect(score).toBeGreaterThan(0.75);
  expect(score).toBeLessThan(0.97);
});

test('a feature that carries the mass sculpts the background, and leaving it out cures that', async () => {
  const engine = await engineWith(
    eventsOf((draw) => {
      const event = twoGaussians(draw);
      const mass = event.label ? 125 + 4 * draw.normal() : 90 + 70 * draw.uniform();
      return { ...event, mass, proxy: Math.abs(mass - 125) + 2 * draw.normal() };
    }),
  );
  const [finding] = await reviewed(engine, { features: ['a', 'b', 'noise', 'proxy'], spectators: ['mass'] });
  expect(finding).toMatchObject({ kind: 'sculpting', columns: ['mass', 'proxy'] });
  expect(kinds(await reviewed(engine, finding.fixes[0].edit))).toEqual([]);
});

describe('unlabelled data', () => {
  async function engineWithData(signalShare, distort = (event) => event) {
    const engine = await engineWith(eventsOf(twoGaussians, 12_000));
    const row = ({ normal, uniform }) => {
      const isSignal = Number(uniform() < signalShare);
      return distort({ a: normal() + isSignal, b: normal() - isSignal, noise: normal() });
    };
    await engine.api.openFiles({ paths: [eventsOf(row)], role: 'data' });
    return engine;
  }

  test.each([0, 0.5])(
    'raise no alarm when they match the simulation, with a signal share of %f',
    async (share) => {
      expect(kinds(await reviewed(await engineWithData(share)))).toEqual([]);
    },
  );

  test('show up a shifted feature', async () => {
    const engine = await engineWithData(0, (event) => ({ ...event, noise: event.noise + 0.4 }));
    expect([...(await reviewed(engine))]).toMatchObject([{ kind: 'mismodelling', columns: ['noise'] }]);
  });

  test('are left out of a results file until unblinded', async () => {
    const engine = await engineWithData(0);
    const { id } = await reviewed(engine);
    const trees = async () =>
      (await engine.api.writeResults({ models: [id], out: join(folder, 'results.root') })).trees;
    expect(await trees()).toEqual(['TrainTree', 'TestTree']);
    await engine.api.edit({ edit: { evaluation: { unblinded: true } } });
    expect(await trees()).toContain('DataTree');
  });

  test('stay blinded in the signal-like region, however tight the cut, until unblinded', async () => {
    const engine = await engineWithData(0, (event) =>
      event.a - event.b > 3 ? { ...event, noise: 9 } : event,
    );
    const { id: model } = await reviewed(engine, { chosen: ['a', 'b'] });
    const shown = async () => {
      const { scores } = (await engine.runs.complete('mismodelling', { model, cut: 0.95 })).result;
      return scores.data.rows.slice(10).reduce((sum, rows) => sum + rows);
    };
    expect(await shown()).toBe(0);
    await engine.api.edit({ edit: { evaluation: { unblinded: true } } });
    expect(await shown()).toBeGreaterThan(1000);
  });
});
