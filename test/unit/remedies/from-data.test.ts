import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, sum } from 'd3-array';
import { randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { withSideband, withWindow } from '../../../src-main/contract/mass-window.ts';
import { loadFrame } from '../../../src-main/frames/files.ts';
import { assignFolds } from '../../../src-main/frames/folds.ts';
import { randomStream } from '../../../src-main/numerics/random.ts';
import { allRows } from '../../../src-main/numerics/rows.ts';
import { transferFactors } from '../../../src-main/statistics/mass/sidebands.ts';
import { addEvent, emptySpectrum } from '../../../src-main/statistics/mass/spectrum.ts';
import { fitMass } from '../../../src-main/statistics/mass/splot.ts';
import { cliJson, runCopied } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { candidates, PEAK, writeCsv } from '../../support/remedy-toys.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const { truth, ...recorded } = candidates(10_000, 1);
const data = writeCsv(at('recorded.csv'), recorded);
const SPLOT = { kind: 'splot', variable: 'mass' };
const SIDEBANDS = { kind: 'sidebands', variable: 'mass' };
const SHAPES = { peak: 'gaussian', continuum: 'exponential' } as const;

function fitOf(masses, weightOf = () => 1, shapes = SHAPES) {
  const spectrum = emptySpectrum([PEAK.low, PEAK.high]);
  masses.forEach((mass, row) => addEvent(spectrum, mass, weightOf(row)));
  return fitMass(spectrum, shapes);
}

async function engineBy(method, path = data) {
  const engine = await engineWith(path);
  await engine.api.setFromData({
    method: { peak: 'gaussian', continuum: 'exponential', range: null, ...method },
  });
  return engine;
}

const frameOf = async (engine, part) =>
  loadFrame(await engine.data.frame(engine.session.analysis, part, { columns: ['x'] }, {}));
const massFindings = async (engine) =>
  (await engine.api.dataFindings({})).filter(({ kind }) => kind === 'mass');

describe('the fit', () => {
  test.each([
    ['unweighted events', () => 1],
    ['weights of both signs', (row) => (row % 5 === 0 ? -0.02 : 0.0175)],
  ])('has pulls of mean 0 and width 1 for %s', (_, weightOf) => {
    const scale = sum(range(5), weightOf) / 5;
    const pulls = range(12).flatMap((seed) => {
      const [signal, , mean, width, slope] = fitOf(candidates(5000, seed).mass, weightOf).parameters;
      const truths = [5000 * PEAK.share * scale, PEAK.mean, PEAK.width, PEAK.slope];
      return [signal, mean, width, slope].map(({ value, error }, index) => (value - truths[index]) / error);
    });
    expect(Math.abs(sum(pulls) / pulls.length)).toBeLessThan(0.45);
    expect(Math.sqrt(sum(pulls, (pull) => pull ** 2) / pulls.length)).toBeCloseTo(1, 0);
  });

  test.each([SHAPES, { peak: 'crystal-ball', continuum: 'linear' }])(
    'gives sWeights that sum to 1 in an event, and to the yield over all: %j',
    (shapes) => {
      const { sWeights, parameters } = fitOf(recorded.mass, undefined, shapes);
      for (const mass of [5, 5.25, 5.28, 5.6])
        expect(sWeights[0](mass) + sWeights[1](mass)).toBeCloseTo(1, 9);
      expect(sum(recorded.mass, sWeights[0]) / parameters[0].value).toBeCloseTo(1, 3);
    },
  );
});

describe('sidebands', () => {
  const marked = {
    variable: 'm',
    window: [2, 3],
    sidebands: [
      [0, 1],
      [4, 6],
    ],
  };

  const integral = (density, [low, high]) =>
    sum(range(1000), (at) => (density(low + ((at + 0.5) * (high - low)) / 1000) * (high - low)) / 1000);

  test.each([
    ['a level', () => 1],
    ['a falling exponential', (mass) => Math.exp(-mass)],
    ['a rising exponential', (mass) => Math.exp(2 * mass)],
    ['a straight line', (mass) => 6.1 - mass],
  ])('stand for the window under %s, also after a cut that tilts it', (_, shape) => {
    function estimate(sidebands, density) {
      const [weight, moment, secondMoment] = [0, 1, 2].map((power) =>
        sum(sidebands, (sideband) => integral((mass) => mass ** power * shape(mass), sideband)),
      );
      const sums = { weight, weightSquared: 0, moment, secondMoment };
      const factors = transferFactors({ ...marked, sidebands }, sums);
      const total = sum(sidebands, (sideband, at) => factors[at] * integral(density, sideband));
      return total / integral(density, marked.window);
    }
    expect(estimate(marked.sidebands, shape)).toBeCloseTo(1, 4);
    expect(estimate(marked.sidebands, (mass) => (7 - mass) * shape(mass))).toBeCloseTo(1, 4);
    expect(estimate([[4, 6]], shape)).toBeCloseTo(1, 3);
  });

  test('go by their width if they have too few events to show a slope', () => {
    const sums = { weight: 3, weightSquared: 3, moment: 3 * 4.1, secondMoment: 3 * 4.1 ** 2 };
    expect(transferFactors({ ...marked, sidebands: [[4, 6]] }, sums)).toEqual([0.5]);
  });

  test('give way to the window, and replace each other side by side', () => {
    expect(withWindow(marked, [0.5, 5]).sidebands).toEqual([
      [0, 0.5],
      [5, 6],
    ]);
    expect(withSideband(marked, [2.5, 5]).sidebands).toEqual([
      [0, 1],
      [3, 5],
    ]);
  });

  test('give the true yields in the window, with the signal from the data or from a simulation', async () => {
    const engine = await engineBy(SIDEBANDS);
    const [low, high] = engine.session.analysis.fromData.window;
    expect([low, high].map((end) => Math.round(Math.abs(end - PEAK.mean) / PEAK.width))).toEqual([
      expect.toBeOneOf([2, 3]),
      expect.toBeOneOf([2, 3]),
    ]);
    const inWindow = (label) =>
      recorded.mass.filter((mass, row) => truth[row] === label && mass >= low && mass < high).length;
    const { classes } = await engine.api.overview({});
    expect(Math.abs(classes.background.weight - inWindow(0))).toBeLessThan(120);
    expect(classes.signal.weight + classes.background.weight).toBeCloseTo(inWindow(0) + inWindow(1), 6);

    const simulated = candidates(500, 2, 1);
    const flags = ['--data', data, '--sidebands-of', 'mass', '--signal', writeCsv(at('mc.csv'), simulated)];
    const mixed = cliJson('inspect', ...flags, '--mass-window', `${low},${high}`).classes;
    expect(mixed.background.weight / classes.background.weight).toBeCloseTo(1, 2);
    expect(mixed.signal.rows).toBe(simulated.mass.filter((mass) => mass >= low && mass < high).length);
  });
});

describe.each([SPLOT, SIDEBANDS])('by $kind', (method) => {
  test.each([
    { split: { kind: 'fraction', test: 0.3 } },
    { split: { kind: 'counts', signal: 3000, background: 6000 } },
    { split: { kind: 'expression', test: 'noise > 0' } },
    { copiesBy: ['noise'] },
  ])('an event of both classes is on one side of the split and in one fold: %j', async (edit) => {
    const engine = await engineBy(method);
    await engine.api.edit({ edit });
    const [train, held] = [await frameOf(engine, 'train'), await frameOf(engine, 'test')];
    const { entries } = train.identity();
    const trained = new Set(entries);
    expect(trained.size).toBeLessThan(0.7 * entries.length);
    expect(held.rowCount).toBeGreaterThan(1000);
    expect(held.identity().entries.filter((entry) => trained.has(entry))).toHaveLength(0);
    const folds = assignFolds(train, allRows(train.rowCount), 5, 1);
    expect(new Set([...entries].map((entry, row) => `${entry} ${folds[row]}`)).size).toBe(trained.size);
  });

  test('the mass is a spectator, and only the feature that depends on it is flagged', async () => {
    const engine = await engineBy(method);
    expect(engine.session.analysis).toMatchObject({
      spectators: ['mass'],
      features: ['x', 'y', 'z', 'noise', 'drift'],
    });
    const open = (await massFindings(engine)).filter(({ handled }) => !handled);
    expect(open.map(({ columns }) => columns)).toEqual([['drift']]);
    await engine.api.edit({ edit: open[0].fixes[0].edit });
    expect((await massFindings(engine)).filter(({ handled }) => !handled)).toEqual([]);
    await expect(engine.api.edit({ edit: { features: ['x', 'mass'] } })).rejects.toThrow(
      'cannot be a feature',
    );
  });

  test('the copied command states it in flags, and trains the same model', async () => {
    const engine = await engineBy(method);
    const { result } = await engine.runs.complete('train', {});
    const command = await engine.api.commandLine({ kind: 'train', options: {} });
    expect(command).not.toContain('--analysis');
    const typed = runCopied(command);
    expect(typed.test.auc).toBe(result.test.auc);
    const unseen = typed.review.notRun.filter(({ reason }) => reason.endsWith('shape in mass'));
    expect(unseen).toHaveLength(method === SPLOT ? 2 : 1);
  });
});

test('a model trained on sWeights is within 0.005 in AUC of one trained on the true labels', () => {
  const [learnt, unseen] = [3, 4].map((seed) => writeCsv(at(`toy${seed}.csv`), candidates(50_000, seed)));
  const [weighted, labelled] = [
    ['--splot', 'mass'],
    ['--label', 'truth'],
  ].map((flags) => {
    const { test: own } = cliJson(
      'train',
      learnt,
      ...flags,
      '--features',
      'x',
      'y',
      'z',
      'noise',
      '--out',
      at('model.json'),
    );
    const { auc } = cliJson('evaluate', at('model.json'), unseen, '--label', 'truth');
    // The figure that it gives without the truth is honest too.
    expect(Math.abs(own.auc - auc)).toBeLessThan(3 * own.aucError);
    return auc;
  });
  expect(labelled).toBeGreaterThan(0.8);
  expect(Math.abs(labelled - weighted)).toBeLessThan(0.005);
});

test('a column of sWeights gives the classes that the fit does, and its mass is found', async () => {
  const sw = recorded.mass.map(fitOf(recorded.mass).sWeights[0]);
  const path = writeCsv(at('weighted.csv'), { ...recorded, sw, other: sw.map((own) => 1 - own) });
  const { classes, columns } = cliJson('inspect', path, '--sweight', 'sw', '--ignore', 'other');
  expect(classes.signal.weight).toBeCloseTo(sum(sw), 1);
  expect(classes.background.weight).toBeCloseTo(sw.length - sum(sw), 1);
  expect(columns.find(({ name }) => name === 'mass').role).toBe('spectator');
  // The other species' sWeights would give the class away, and so would any other function of the mass.
  expect(cliJson('train', path, '--sweight', 'sw').features).not.toContain('other');
});

test('the fit follows the cuts, a rename and a session, and stopping leaves the data as they were', async () => {
  const engine = await engineBy(SPLOT);
  await engine.api.edit({ edit: { cuts: [{ expression: 'x > 0 && mass < 5.5', enabled: true }] } });
  await engine.api.renameColumns({ renames: [{ from: 'mass', to: 'm' }] });
  const view = await engine.api.massView({});
  const [signal] = view.fit.parameters;
  expect(view.high).toBeLessThanOrEqual(5.5);
  expect(Math.abs(signal.value - sum(truth, (own, row) => own * (recorded.x[row] > 0)))).toBeLessThan(
    2 * signal.error,
  );
  await engine.api.saveSession({ path: at('saved.separatrix') });
  const reopened = await engineWith();
  await reopened.api.openSession({ path: at('saved.separatrix') });
  expect(await reopened.api.massView({})).toEqual(view);
  await reopened.api.setFromData({ method: null });
  expect(reopened.session.analysis.samples).toMatchObject([{ name: 'recorded', role: 'data' }]);
});

test('a window goes around the simulated signal where the data show no peak', async () => {
  const [search, simulated] = [0, 1].map((share) =>
    writeCsv(at(`share${share}.csv`), candidates(2000, 6, share)),
  );
  const engine = await engineWith();
  await engine.api.openFiles({ paths: [simulated], role: 'signal' });
  await engine.api.openFiles({ paths: [search], role: 'data' });
  await engine.api.setFromData({ method: SIDEBANDS });
  const { fromData, samples } = engine.session.analysis;
  expect(fromData.window).toEqual([expect.closeTo(5.23, 1.7), expect.closeTo(5.33, 1.7)]);
  expect(samples.map(({ role }) => role)).toEqual(['signal', 'background']);
});

test("a change to either of the data's samples reaches both, and their table can be edited", async () => {
  const { api, session } = await engineBy(SPLOT);
  for (const [index, edit] of [{ cut: 'x > 0' }, { weight: '2' }].entries()) {
    const sample = session.analysis.samples[index];
    await api.changeSample({ name: sample.name, sample: { ...sample, ...edit } });
  }
  const total = async () => sum((await api.overview({})).samples, ({ selected }) => selected.weight);
  const expected = 2 * recorded.x.filter((x) => x > 0).length;
  expect(await total()).toBeCloseTo(expected, 3);
  const table = await api.sampleTable({});
  await api.setSamples({ table });
  expect(await total()).toBeCloseTo(expected, 3);
  table.rows[0].cells[table.columns.indexOf('cut')] = 'x > 1';
  await expect(api.setSamples({ table })).rejects.toThrow(/row 2.*cut.*the data of row 1 again/);
});

test('sWeights refuse a window or a flat score in their own mass', async () => {
  const { api, session } = await engineBy(SPLOT);
  await expect(api.edit({ edit: { flat: { variables: ['mass'] } } })).rejects.toThrow('cannot be made flat');
  const evaluation = { ...session.analysis.evaluation, window: 'abs(mass - 5.28) < 0.05' };
  await expect(api.edit({ edit: { evaluation } })).rejects.toThrow('cannot be counted in a window');
});

describe('nothing is trained, and the message says where, for', () => {
  const normal = randomNormal.source(randomStream(1, 'broad'))();
  const files = {
    flat: writeCsv(at('flat.csv'), candidates(5000, 5, 0)),
    outlier: writeCsv(at('outlier.csv'), { ...recorded, mass: recorded.mass.with(7, 900) }),
    huge: writeCsv(at('huge.csv'), {
      ...recorded,
      sw: recorded.x.map((_, row) => (row === 3 ? 4000 : normal())),
    }),
    data,
  };
  test.each([
    [
      'a fit with no peak',
      'flat',
      SPLOT,
      /fit to mass from 5 to 5\.6 finds no clear peak: its best is .* at 5\./,
    ],
    ['a fit over an outlier', 'outlier', SPLOT, /fit to mass from 5 to 900 .*Choose another range/],
    ['an empty range', 'data', { ...SPLOT, range: [7, 8] }, /have 0 events from 7 to 8/],
    [
      'an empty sideband',
      'data',
      {
        ...SIDEBANDS,
        sidebands: [
          [5, 5.1],
          [6, 7],
        ],
      },
      /No selected data lie in the sideband 6 to 7 of mass/,
    ],
    [
      'an empty window',
      'data',
      { ...SIDEBANDS, window: [6, 6.1], sidebands: [[5.4, 5.6]] },
      /No selected data lie in the window 6 to 6\.1/,
    ],
    [
      'a sideband in the window',
      'data',
      { ...SIDEBANDS, window: [5.2, 5.3], sidebands: [[5, 5.25]] },
      /5\.2 to 5\.3 and 5 to 5\.25 of mass overlap/,
    ],
    [
      'a sliver of sideband',
      'data',
      {
        ...SIDEBANDS,
        window: [5.1, 5.5],
        sidebands: [
          [5, 5.002],
          [5.598, 5.6],
        ],
      },
      /would stand for \d+.* in the window/,
    ],
    ['a huge sWeight', 'huge', { kind: 'sweight', column: 'sw', variable: null }, /sw reaches 4000/],
  ])('%s', async (_, file, method, message) => {
    const engine = await engineBy(method, files[file]);
    expect((await engine.api.massView({})).problem).toMatch(message);
    await expect(engine.runs.complete('train', {})).rejects.toThrow(message);
  });
});

test('a poor fit is flagged with its worst pull, and the report draws it', () => {
  const bumped = { ...recorded, mass: recorded.mass.map((mass, row) => (row % 40 ? mass : 5.503)) };
  const { findings } = cliJson(
    'train',
    writeCsv(at('bump.csv'), bumped),
    '--splot',
    'mass',
    '--model',
    'fisher',
    '--report',
    at('report.html'),
  );
  expect(findings.map(({ message }) => message).join()).toMatch(
    /is poor.*worst pull is \d+, from 5\.49\d* to 5\.50/,
  );
  expect(readFileSync(at('report.html'), 'utf8')).toContain('"pulls":[');
});
