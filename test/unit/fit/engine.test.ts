import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, deviation, mean, pairs, range, sum } from 'd3';
import { beforeAll, describe, expect, test } from 'vitest';
import { dataCalls } from '../../../src-main/contract/data/calls.ts';
import { parseVariation } from '../../../src-main/contract/variations.ts';
import { normalCdf } from '../../../src-main/numerics/tails.ts';
import { discovery } from '../../../src-main/statistics/fit/inference.ts';
import { summed } from '../../../src-main/statistics/fit/likelihood.ts';
import { marginOf } from '../../../src-main/statistics/scores.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { darkMatterFlags } from '../../support/fits.ts';
import { PRODUCTION_VARIATIONS, productionAnalysis, writeProduction } from '../../support/production.ts';
import { hasRealData } from '../../support/real-data.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const KFOLD = { ensemble: 'kfold', members: 3 };

const evaluate = (engine, change) =>
  engine.api.edit({ edit: { evaluation: { ...engine.session.analysis.evaluation, ...change } } });

describe('the fit of a production', () => {
  let production;
  beforeAll(async () => {
    production = await writeProduction(join(folder, 'production'), { processes: 6, files: 1, events: 1200 });
  });

  async function fitted(settings = {}) {
    const engine = await engineWith();
    const variations = PRODUCTION_VARIATIONS.map(parseVariation);
    await engine.api.edit({ edit: { ...productionAnalysis(production), variations } });
    const { id } = await engine.runs.complete('train', { learner: 'fisher', settings });
    return { engine, id, fit: () => engine.api.binnedFit({ id, ranked: 'shown' }) };
  }

  /** A group's sum of weights, from the generated rows. */
  const total = (group, { tree = 'Events', pileUp = 'puWeight', power = 1 } = {}) =>
    sum(
      production.samples.filter((sample) => sample.group === group),
      ({ trees, crossSection, luminosity, sumOfWeights }) =>
        sum(
          trees[tree],
          (row) => ((row.genWeight * row[pileUp] * crossSection * luminosity) / sumOfWeights) ** power,
        ),
    );
  const processesOf = ({ hypotheses, backgrounds }) => [
    ...hypotheses.flatMap(({ signals }) => signals),
    ...backgrounds,
  ];

  test.each([
    ['the test events, scaled up', {}, 1 / 0.3],
    ['every event of a k-fold model', KFOLD, 1],
  ])('counts %s, by group and under each variation', async (_, settings, inflation) => {
    const fit = await (await fitted(settings)).fit();
    expect(processesOf(fit).map(({ name }) => name)).toEqual(['ttH', 'tHq', 'top', 'diboson']);
    for (const { name, yields, variances, shifts } of processesOf(fit)) {
      const varied = (nuisance, side) =>
        sum(yields) * shifts.find((own) => own.nuisance === nuisance).factors[side];
      expect(sum(yields) / total(name)).toBeCloseTo(1, 3);
      expect(varied('pu', 1) / total(name, { pileUp: 'puWeightUp' })).toBeCloseTo(1, 3);
      expect(varied('jes', 0) / total(name, { tree: 'Events_jesDown' })).toBeCloseTo(1, 3);
      expect(sum(variances) / total(name, { power: 2 }) / inflation).toBeCloseTo(1, 0.6);
    }
    // Harder jets look more like the signal.
    const [down, up] = fit.backgrounds[0].shifts.find(({ nuisance }) => nuisance === 'jes').shapes;
    expect(sum(up.slice(-4))).toBeGreaterThan(sum(down.slice(-4)));
    const { impacts, significance } = fit.signals[0];
    expect(impacts.map(({ without }) => without).sort()).toEqual([
      'Size of the simulation',
      'jes',
      'pu',
      'unclust',
    ]);
    for (const [worse, milder] of pairs([...impacts, { significance }]))
      expect(worse.significance).toBeGreaterThanOrEqual(milder.significance);
  });

  test('hides signal-like data wherever the edges are, and writes none until they are unblinded', async () => {
    const { engine, id, fit } = await fitted();
    const workspace = join(folder, 'blind.json');
    const observed = async () => {
      await engine.api.writeFit({ id, workspace });
      return JSON.parse(readFileSync(workspace, 'utf8')).observations[0].data;
    };
    for (const fitEdges of [undefined, range(1, 20).map((step) => step / 20)]) {
      await evaluate(engine, { fitEdges });
      const { data, hypotheses, backgrounds } = await fit();
      expect(data[0]).toBeGreaterThan(0);
      for (const [{ yields }] of hypotheses.map(({ signals }) => signals))
        expect(sum(yields.filter((_, bin) => data[bin] === null)) / sum(yields)).toBeGreaterThan(0.89);
      expect(await observed()).toEqual(summed(backgrounds));
    }
    await evaluate(engine, { unblinded: true });
    const recorded = production.samples.filter(({ role }) => role === 'data');
    expect(sum(await observed())).toBe(sum(recorded, ({ trees }) => trees.Events.length));
  });

  test('follows edges and yields, scores nothing again for an edge, and is the same in a reopened session', async () => {
    const { engine, id, fit } = await fitted();
    await fit();
    const runs = engine.runs.records.length;
    await evaluate(engine, { fitEdges: [0.6, 0.3, 0.9999] });
    const { edges, notes } = await fit();
    expect(engine.runs.records).toHaveLength(runs);
    expect(edges.slice(0, 3)).toEqual([0, 0.3, 0.6]);
    expect(edges[3]).toBeLessThan(0.9999);
    expect(notes).toEqual([expect.stringContaining('lowered or dropped: 0.9999')]);

    await evaluate(engine, { sumSignals: true, expected: { signal: 12, background: 500 } });
    const before = await fit();
    expect(before.hypotheses.map(({ name, signals }) => [name, sum(summed(signals))])).toEqual([
      ['All signals', expect.closeTo(12, 1)],
    ]);
    expect(sum(summed(before.backgrounds))).toBeCloseTo(500, 6);

    const path = join(folder, 'fit.separatrix');
    await engine.api.saveSession({ path });
    const other = await engineWith();
    await other.api.openSession({ path });
    expect(await other.api.binnedFit({ id, ranked: 'shown' })).toEqual(before);
    expect(other.runs.records).toHaveLength(engine.runs.records.length);
  });

  test('refuses a model that has seen every event, and a file that it reads', async () => {
    const { engine, id } = await fitted();
    const retrained = await engine.runs.complete('retrain', { model: id });
    await expect(engine.api.binnedFit(retrained)).rejects.toThrow('has seen them all');
    const [workspace, datacard] = [join(folder, 'never.json'), production.samples[0].paths[0]];
    await expect(engine.api.writeFit({ id, workspace, datacard })).rejects.toThrow('one of the inputs');
    expect(existsSync(workspace)).toBe(false);
  });
});

/** A unit Gaussian at `shift`, of `total` expected events. */
const toyFile = (name, count, shift, total, seed) =>
  writeEvents(
    join(folder, `${name}.csv`),
    count,
    ({ index, normal }) => ({ event: seed * 1e5 + index, x: normal() + shift, weight: total / count }),
    seed,
  );

test("a column's values name the backgrounds, each with its whole yield", async () => {
  const path = writeEvents(join(folder, 'mixed.csv'), 3000, ({ index, normal }) => ({
    x: normal() + Number(index % 3 === 0),
    label: Number(index % 3 === 0),
    kind: ['higgs', 'top', 'fake'][index % 3],
    weight: [0.01, 0.2, 0.5][index % 3],
  }));
  const engine = await engineWith(path);
  await engine.api.edit({ edit: { groupBy: 'kind', features: ['x'] } });
  const { backgrounds } = await engine.api.binnedFit(
    await engine.runs.complete('train', { learner: 'fisher' }),
  );
  expect(backgrounds.map(({ name, yields }) => [name, sum(yields)])).toEqual([
    ['fake', expect.closeTo(500, 6)],
    ['top', expect.closeTo(200, 6)],
  ]);
});

test.each([
  ['held-out', {}],
  ['k-fold', KFOLD],
])('on toys the %s significance is not above that of fresh events', async (name, settings) => {
  const engine = await engineWith();
  const gaps = [];
  for (const seed of range(1, 13)) {
    await engine.api.newSession({});
    await engine.api.openFiles({
      paths: [toyFile(`s-${name}${seed}`, 1500, 2, 30, 2 * seed)],
      role: 'signal',
    });
    await engine.api.openFiles({
      paths: [toyFile(`b-${name}${seed}`, 3000, 0, 1000, 2 * seed + 1)],
      role: 'background',
    });
    await engine.api.edit({ edit: { features: ['x'], eventId: ['event'], weight: 'weight' } });
    const { id } = await engine.runs.complete('train', { learner: 'logistic', settings });
    const { edges, signals, backgrounds } = await engine.api.binnedFit({ id });

    // The model is linear, so endless fresh events follow from the x of each edge.
    const [probe, out] = [join(folder, 'probe.csv'), join(folder, 'scores.csv')];
    writeEvents(probe, 6, ({ index }) => ({ event: index % 3, x: Math.floor(index / 3) }));
    await engine.api.applyModel(
      dataCalls.applyModel.input.parse({ model: { run: id }, paths: [probe], out, raw: true }),
    );
    const margins = csvParse(readFileSync(out, 'utf8'), ({ score }) => Number(score));
    const xOf = (edge, member) =>
      (marginOf(edge) - margins[member]) / (margins[member + 3] - margins[member]);
    const below = (edge, shift) =>
      edge % 1 === 0 ? edge : mean(range(3), (member) => normalCdf(xOf(edge, member) - shift));
    const fresh = (shift, total) =>
      pairs(edges, (low, high) => total * (below(high, shift) - below(low, shift)));
    const [s, b] = [fresh(2, 30), fresh(0, 1000)];
    const variances = b.map((value) => (value * sum(backgrounds[0].variances)) / 1000);
    const truth = discovery({
      signals: [{ yields: s, variances: s.map(() => 0), shifts: [] }],
      backgrounds: [{ yields: b, variances, shifts: [] }],
    });
    gaps.push((signals[0].significance - truth.value) / signals[0].significanceError);
  }
  expect(mean(gaps)).toBeLessThan(2 / Math.sqrt(gaps.length));
  expect(deviation(gaps)).toBeLessThan(1.5);
});

describe('the command line', () => {
  const flags = () => [
    ...['--signal', toyFile('light', 1500, 1, 60, 1), toyFile('heavy', 1500, 2, 6, 2)],
    ...['--background', toyFile('qcd', 6000, 0, 400, 3), '--features', 'x'],
  ];

  test("tunes and ranks by the named signal's significance, at its own yield", () => {
    const tuned = (...more) =>
      cliJson(
        'tune',
        ...flags(),
        '--metric',
        'significance',
        '--search',
        'grid',
        '--over',
        'trees=1,60',
        '--set',
        'depth=1',
        ...more,
      );
    const { best, trials, fit } = tuned('--workspace', join(folder, 'tuned.json'));
    expect(best.settings.trees).toBe(60);
    expect(trials[0].score).toBeLessThan(0.95 * best.score);
    expect(best.score / fit.signals[0].significance).toBeCloseTo(1, 0.6);
    expect(tuned('--for-signal', 'heavy').best.score / fit.signals[1].significance).toBeCloseTo(1, 0.4);

    const { models } = cliJson(
      'compare',
      ...flags(),
      '--models',
      'tree',
      'fisher',
      '--set',
      'tree.depth=1',
      '--metric',
      'significance',
      '--expected',
      'light=30',
    );
    expect(models.map(({ learner }) => learner)).toEqual(['fisher', 'tree']);
    expect(models[0].significance / fit.signals[0].significance).toBeCloseTo(0.58, 0.8);
  });

  test('fits a model file in given bins, and refuses an edge that is no score', () => {
    const [model, datacard] = [join(folder, 'model.json'), join(folder, 'card.txt')];
    cliJson('train', ...flags(), '--model', 'fisher', '--out', model);
    const { fit } = cliJson(
      'evaluate',
      model,
      ...flags().slice(0, -2),
      '--fit-edges',
      '0.5,0.8',
      '--datacard',
      datacard,
    );
    expect(fit.edges).toEqual([0, 0.5, 0.8, 1]);
    expect(fit.notes).toEqual([expect.stringContaining('trained on other events')]);
    expect(fit.files.filter((path) => existsSync(path))).toHaveLength(6);
    expect(cli('train', ...flags(), '--fit-edges', '0.5,2').stderr).toContain('scores between 0 and 1');
  });

  test("refuses to write a signal's own workspace over the model", () => {
    const [out, workspace] = ['same.heavy.json', 'same.json'].map((name) => join(folder, name));
    const { stderr } = cli('train', ...flags(), '--model', 'fisher', '--out', out, '--workspace', workspace);
    expect(stderr).toContain('also the name of another output');
    expect(JSON.parse(readFileSync(out, 'utf8'))).not.toHaveProperty('channels');
  });

  test.skipIf(!hasRealData)('beats the best single cut on the dark-matter files', () => {
    const { fit, cut } = cliJson(
      'train',
      ...darkMatterFlags,
      '--cut-at',
      'significance',
      '--workspace',
      join(folder, 'dm.json'),
    );
    fit.signals.forEach(({ significance }, at) =>
      expect(significance).toBeGreaterThan(1.05 * cut.signals[at].significance),
    );
    expect(fit.parameter.values).toEqual([300, 800]);
  });
});
