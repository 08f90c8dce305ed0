import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { autoType, csvParse, mean, quantile, sum } from 'd3';
import { describe, expect, test } from 'vitest';
import { scoringSchema } from '../../../src-main/contract/apply.ts';
import { requestOf } from '../../../src-main/engine/flags/request.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { CENTRES, FLAVOURS, writeEnergies, writeFlavours } from '../../support/target-toys.ts';

const folder = scratchFolder();
const rowsOf = (path) => csvParse(readFileSync(path, 'utf8'), autoType);
const weightedMean = (rows, term) =>
  sum(rows, (row) => (row.weight ?? 1) * term(row)) / sum(rows, (row) => row.weight ?? 1);

async function loaded(flags) {
  const engine = await engineWith();
  await engine.data.load(requestOf(flags));
  return engine;
}

async function applied(engine, id, path) {
  const out = join(folder, 'applied.csv');
  await engine.api.applyModel({
    ...scoringSchema.parse({ model: { run: id }, paths: [path], keep: ['*'] }),
    out,
    ids: null,
  });
  return rowsOf(out);
}

const kindsFound = async (engine, id) =>
  (await engine.api.review({ id, cut: 0.5 })).findings.map(({ kind }) => kind);

describe('several classes', () => {
  const [files, fresh] = [[writeFlavours(folder)], writeFlavours(folder, { name: 'fresh.csv', seed: 2 })];
  const flags = { files, label: 'flavour', multiclass: true };
  const byClass = (rows) => FLAVOURS.map((name) => rows.filter(({ flavour }) => flavour === name));
  const logLossOf = (rows, probability) =>
    mean(byClass(rows), (own) => weightedMean(own, (row) => -Math.log(probability(row))));

  function bayes({ x, y, flavour }) {
    const densities = CENTRES.map(([a, b]) => Math.exp(-((x - a) ** 2 + (y - b) ** 2) / 2));
    return densities[FLAVOURS.indexOf(flavour)] / sum(densities);
  }

  test('the figures of train and evaluate are those of the scores that apply writes, with signed weights', () => {
    const [model, out] = ['jets.json', 'scores.csv'].map((name) => join(folder, name));
    const trained = cliJson(
      'train',
      ...files,
      '--label',
      'flavour',
      '--multiclass',
      '--test',
      fresh,
      '--out',
      model,
    );
    cliJson('apply', model, fresh, '--keep', '*', '--out', out);
    const rows = rowsOf(out);
    const scoresOf = (row) => FLAVOURS.map((name) => row[`score_${name}`]);
    const [, c, light] = trained.discriminant.background;

    expect(trained.classes).toEqual(FLAVOURS);
    expect(light / c).toBeCloseTo(3, 0);
    for (const row of rows.slice(0, 50)) {
      expect(sum(scoresOf(row))).toBeCloseTo(1, 10);
      expect(row.discriminant).toBeCloseTo(
        row.score_b / (row.score_b + c * row.score_c + light * row.score_light),
        10,
      );
    }
    const logLoss = logLossOf(rows, (row) => row[`score_${row.flavour}`]);
    expect(trained.test.logLoss).toBeCloseTo(logLoss, 8);
    expect(logLoss).toBeLessThan(logLossOf(rows, bayes) + 0.06);
    expect(trained.test.classConfusion).toEqual(
      byClass(rows).map((own) =>
        FLAVOURS.map(
          (name) => own.filter((row) => row[`score_${name}`] === Math.max(...scoresOf(row))).length,
        ),
      ),
    );
    const [, cs, lights] = byClass(rows).map((own) =>
      own.map((row) => ({ ...row, odds: row.score_c / row.score_light })),
    );
    const auc = weightedMean(cs, ({ odds }) =>
      weightedMean(lights, (other) => (Math.sign(odds - other.odds) + 1) / 2),
    );
    expect(
      trained.test.classAucs.find((own) => own.class === 'c' && own.against === 'light').auc,
    ).toBeCloseTo(auc, 3);
    expect(cliJson('evaluate', model, fresh, '--label', 'flavour').test.logLoss).toBeCloseTo(logLoss, 8);
  });

  test('with two classes it is the two-class model', async () => {
    const pair = { ...flags, signalValue: ['b'], backgroundValue: ['c'] };
    const [several, two] = [await loaded(pair), await loaded({ ...pair, multiclass: false })];
    const [first, second] = await Promise.all([several, two].map(({ runs }) => runs.complete('train', {})));
    const [named, plain] = [await applied(several, first.id, fresh), await applied(two, second.id, fresh)];
    plain.slice(0, 100).forEach(({ score }, row) => expect(named[row].score_b).toBeCloseTo(score, 12));
  });

  test('a new class weight changes the discriminant and the cut table, with no new fit or ranking', async () => {
    const { runs, api } = await loaded(flags);
    const [ranking, before] = [await runs.complete('rank', {}), await runs.complete('train', {})];
    await api.edit({ edit: { target: { kind: 'classes', weights: { c: 1, light: 0 } } } });
    expect([ranking, before].map(({ id }) => runs.summary(runs.record(id)).stale)).toEqual([false, true]);

    const { result } = await runs.complete('train', {});
    expect(result.discriminant).toEqual({ signal: [1, 0, 0], background: [0, 1, 0] });
    expect([result.fitSeconds, result.test.classes]).toEqual([
      before.result.fitSeconds,
      before.result.test.classes,
    ]);
    // The light jets are still background, though the discriminant no longer rejects them.
    expect(result.test.cuts.background.rows.at(-1)).toBe(before.result.test.cuts.background.rows.at(-1));
    expect(result.test.auc).toBeLessThan(before.result.test.auc - 0.1);
    expect(
      ranking.result.features
        .map(({ name, contrast }) => `${name}: ${contrast}`)
        .slice(0, 2)
        .sort(),
    ).toEqual(['x: c against the rest', 'y: light against the rest']);
  });

  test('a feature of noise loses ln 3 in every fold, and the review says that the classes look alike', async () => {
    const engine = await loaded({ ...flags, features: ['noise'] });
    const { folds } = (await engine.runs.complete('crossValidate', { folds: 3 })).result;
    for (const { logLoss } of folds) expect(logLoss).toBeCloseTo(Math.log(3), 1);
    const { id } = await engine.runs.complete('train', {});
    expect((await engine.api.review({ id, cut: 0.5 })).findings.at(-1).message).toContain(
      'does not tell these classes apart',
    );
  });

  test('a class with few events gets a finding, one with next to none is refused, and so is a measurement as a label', async () => {
    const withTaus = (count) => ({
      ...flags,
      files: [
        writeFlavours(folder, {
          name: `taus${count}.csv`,
          change: (row, at) => (at < count ? { ...row, flavour: 'tau', weight: 1 } : row),
        }),
      ],
    });
    const findings = await (await loaded(withTaus(30))).api.dataFindings({});
    expect(findings.find(({ kind }) => kind === 'few-events').message).toMatch(
      /"tau" has only \d+ training events/,
    );
    await expect((await loaded(withTaus(3))).runs.complete('train', {})).rejects.toThrow(
      /"tau" has \d training/,
    );
    await expect(loaded({ ...flags, label: 'x' })).rejects.toThrow(/over 1000 values.*regression/);
  });
});

describe('a regression', () => {
  const [files, fresh] = [
    [writeEnergies(folder)],
    writeEnergies(folder, { name: 'more.csv', seed: 2, rows: 8000 }),
  ];
  const flags = { files, target: 'energy/measured', features: ['measured', 'eta', 'noise'] };
  const truthOf = ({ energy, measured }) => Math.fround(energy / measured);
  const trained = (engine, settings, learner = 'bdt') => engine.runs.complete('train', { learner, settings });

  test('its figures, quantiles and response are those of the predictions that apply writes', async () => {
    const engine = await loaded({ ...flags, test: [fresh] });
    const { id, result } = await trained(engine, { loss: 'quantile' });
    const rows = await applied(engine, id, fresh);
    const { rmse, mae, coverage } = result.test;

    expect(rmse.value).toBeCloseTo(Math.sqrt(mean(rows, (row) => (row.prediction - truthOf(row)) ** 2)), 7);
    expect(mae.value).toBeCloseTo(
      mean(rows, (row) => Math.abs(row.prediction - truthOf(row))),
      7,
    );
    expect(
      rows.every((row) => row.prediction_q16 <= row.prediction && row.prediction <= row.prediction_q84),
    ).toBe(true);
    const covered = mean(
      rows,
      (row) => row.prediction_q16 <= truthOf(row) && truthOf(row) <= row.prediction_q84,
    );
    expect(coverage[0].value).toBeCloseTo(covered, 3);
    // The calibration rests on 800 events, which give a coverage to 0.017.
    expect(Math.abs(covered - 0.68)).toBeLessThan(0.04);

    const { bins, baseline } = (await engine.runs.complete('response', { model: id, column: 'eta' })).result;
    const [{ high, before, after }] = bins;
    const first = rows.filter(({ eta }) => eta < high);
    const ratios = first.map((row) => row.prediction / truthOf(row));
    expect([baseline, bins.length]).toEqual(['no correction', 10]);
    expect(before.response.value).toBeCloseTo(
      quantile(first, 0.5, (row) => 1 / truthOf(row)),
      3,
    );
    expect(after.response.value).toBeCloseTo(quantile(ratios, 0.5), 3);
    expect(after.resolution.value).toBeCloseTo((quantile(ratios, 0.84) - quantile(ratios, 0.16)) / 2, 3);
    expect(Math.abs(after.resolution.value - 0.05)).toBeLessThan(0.01);
  });

  test('the intervals of a blend cover what they claim, however closely its trees fit', async () => {
    const { runs } = await loaded({ ...flags, test: [fresh] });
    const design = {
      kind: 'blend',
      folds: 3,
      members: [{ weight: 1, fits: 3, seed: 1 }],
      children: [{ learner: 'bdt', settings: { loss: 'quantile', depth: 9, rate: 0.3 } }],
    };
    const { result } = await runs.complete('train', { design });
    expect(Math.abs(result.test.coverage[0].value - 0.68)).toBeLessThan(0.03);
  });

  test("Huber's loss is not pulled by outliers, and the squared loss is", async () => {
    const spoilt = writeEnergies(folder, {
      name: 'spoilt.csv',
      change: (row, at) => ({ ...row, energy: row.energy * (at % 20 ? 1 : 5) }),
    });
    const engine = await loaded({ ...flags, files: [spoilt], test: [fresh] });
    const [squared, huber] = [await trained(engine, {}), await trained(engine, { loss: 'huber' })];
    expect(squared.result.test.bias.value).toBeGreaterThan(0.15);
    expect(await kindsFound(engine, squared.id)).toContain('bias');
    expect(huber.result.test.rmse.value).toBeLessThan(0.07);
  });

  test('events without a target are counted and dropped, and its parts are no features unless named', async () => {
    const holed = writeEnergies(folder, {
      name: 'holed.csv',
      change: (row, at) => (at < 7 ? { ...row, energy: '' } : row),
    });
    const { api, session } = await loaded({ ...flags, files: [holed], features: undefined });
    expect(session.analysis.features).toEqual(['eta', 'noise']);
    expect((await api.dataFindings({})).map(({ message }) => message).join()).toContain(
      'Dropped 7 rows whose target',
    );
  });

  test('the review finds a feature that gives the target away, and intervals that cover too little', async () => {
    const engine = await loaded({
      ...flags,
      define: [['copy', 'log(energy/measured)']],
      features: ['copy', 'eta'],
    });
    expect(await kindsFound(engine, (await trained(engine, {})).id)).toContain('leak');
    const honest = await loaded(flags);
    expect(await kindsFound(honest, (await trained(honest, { loss: 'quantile' })).id)).toEqual([]);
    const overfitted = await trained(honest, {
      loss: 'quantile',
      patience: 0,
      trees: 300,
      rate: 0.3,
      depth: 9,
    });
    expect(await kindsFound(honest, overfitted.id)).toEqual(
      expect.arrayContaining(['overtraining', 'coverage']),
    );
  });

  test('what needs signal and background is refused in plain words', async () => {
    const engine = await loaded(flags);
    const { id } = await trained(engine, { trees: 5 });
    await expect(engine.api.chosenCut({ id })).rejects.toThrow('predicts a value');
    expect(() => engine.runs.start('construct', {})).toThrow('does not apply to a regression');
    await expect(engine.runs.complete('tune', { metric: 'auc' })).rejects.toThrow(
      'does not judge a regression',
    );
  });
});

test('CFS takes the features that correlate with any class, or with the value', async () => {
  const selected = async (flags) =>
    (await (await loaded(flags)).runs.complete('select', { selector: 'cfs' })).result.selected.sort();
  expect(await selected({ files: [join(folder, 'jets.csv')], label: 'flavour', multiclass: true })).toEqual([
    'x',
    'y',
  ]);
  expect(await selected({ files: [join(folder, 'showers.csv')], target: 'energy' })).toEqual(['measured']);
});

describe.each([
  [
    'several classes',
    { files: [writeFlavours(folder, { name: 'few.csv', rows: 1800 })], label: 'flavour', multiclass: true },
    ['x', 'y'],
  ],
  [
    'a regression',
    { files: [writeEnergies(folder, { name: 'few-showers.csv', rows: 1800 })], target: 'energy/measured' },
    ['eta'],
  ],
])('with %s', (_, flags, useful) => {
  const lossOf = ({ test: held }) => (held.rmse ?? held.classes.logLoss).value;

  test('selectors keep the useful features, and shuffling those costs most', async () => {
    const { runs, api } = await loaded(flags);
    await api.edit({ edit: { selectorSettings: { boruta: { trees: 20, events: 600 } } } });
    for (const selector of ['auto', 'probes', 'boruta'])
      expect((await runs.complete('select', { selector })).result.selected.sort(), selector).toEqual(useful);
    const { id } = await runs.complete('train', { settings: { trees: 40 } });
    const { features } = (await runs.complete('importance', { model: id })).result;
    expect(features.at(-1).name).toBe('noise');
    expect(features[0].permutation.value).toBeGreaterThan(5 * features[0].permutation.error);
  });

  test("a stack prefers the better model, an average is at least as good as its members' mean, and Auto's blend holds up", async () => {
    const { runs, api } = await loaded(flags);
    const [good, poor] = [
      await runs.complete('train', {}),
      await runs.complete('train', { settings: { trees: 1 } }),
    ];
    const combined = async (method) =>
      (await runs.complete('combine', { models: [good.id, poor.id], method })).result;
    expect((await combined('stack')).members[0].weight).toBeGreaterThan(0.7);
    expect(lossOf(await combined('average'))).toBeLessThan((lossOf(good.result) + lossOf(poor.result)) / 2);
    const { difference } = (await runs.complete('compareModels', { model: good.id, other: poor.id })).result;
    expect(difference.value).toBeCloseTo(lossOf(good.result) - lossOf(poor.result), 10);

    const blend = await runs.model((await api.auto({ seconds: 600, trials: 2, construct: false })).id);
    expect(blend.design.kind).toBe('blend');
    expect(lossOf(blend)).toBeLessThan(1.02 * lossOf(good.result));
  });
});
