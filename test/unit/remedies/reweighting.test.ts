import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deviation, max, mean, range, sum } from 'd3-array';
import { describe, expect, test } from 'vitest';
import { proposedReweighting } from '../../../src-main/contract/runs/reweight.ts';
import { loadFrame } from '../../../src-main/frames/files.ts';
import { compareGroups } from '../../../src-main/metrics/two-sample.ts';
import { margins } from '../../../src-main/models/score.ts';
import { fitReweighter } from '../../../src-main/validation/reweighting/fit.ts';
import { reweight, twoSampleAuc } from '../../../src-main/validation/reweighting/index.ts';
import { cli, cliJson, runCopied } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { candidates, pooled, sixVariables, writeCsv } from '../../support/remedy-toys.ts';
import { scratchFolder } from '../../support/scratch.ts';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const context = { seed: 1, report: () => undefined };
const SIDES = { from: 'mc', to: 'data' };

const where = (columns, keeps) =>
  Object.fromEntries(
    Object.entries(columns).map(([name, own]) => [name, own.filter((_, row) => keeps(row))]),
  );
const worstDistance = (frame) => max(frame.columns, ({ values }) => compareGroups(frame, values()).distance);

function written(model, path) {
  cliJson('apply', model, path, '--out', at('factors.csv'));
  const [header, ...lines] = readFileSync(at('factors.csv'), 'utf8').trim().split('\n');
  expect(header).toBe('factor');
  return lines.map(Number);
}

test('a distortion of 0.1 in six correlated variables closes to 0.01 on other events, where a fresh BDT gets under 0.52', () => {
  const { portable } = fitReweighter(
    pooled(sixVariables(50_000, 1), sixVariables(50_000, 2, true)),
    10,
    context,
  );
  const unseen = pooled(sixVariables(100_000, 3), sixVariables(100_000, 4, true));
  const weights = margins(portable, unseen).map((margin, row) =>
    unseen.labels[row] ? 1 : Math.min(Math.exp(margin), 10),
  );
  expect(worstDistance(unseen)).toBeGreaterThan(0.095);
  expect(worstDistance({ ...unseen, weights })).toBeLessThan(0.01);
  expect(twoSampleAuc({ ...unseen, weights }, context).value).toBeLessThan(0.52);
});

test.each([1, 3, 5])('between two halves of one sample the factors stay near 1 (seed %i)', (seed) => {
  const { fitted, result } = reweight(
    pooled(sixVariables(5000, seed), sixVariables(5000, seed + 1)),
    10,
    SIDES,
    context,
  );
  expect(deviation(fitted.margins)).toBeLessThan(0.05);
  expect(result.effectiveEvents.after).toBeGreaterThan(0.997 * 5000);
  expect(result.warnings).toEqual([]);
});

test('a target whose negative weights take a contamination away is matched without it', () => {
  const [clean, dirt, more] = [sixVariables(15_000, 1, true), sixVariables(5000, 2), sixVariables(5000, 3)];
  const shifted = (own) => ({ ...own, a: own.a.map((value) => value - 1) });
  const target = Object.fromEntries(
    Object.keys(clean).map((name) => [name, clean[name].concat(shifted(dirt)[name], shifted(more)[name])]),
  );
  const source = sixVariables(15_000, 4);
  const frame = pooled(source, target);
  frame.weights.fill(-1, 35_000);
  for (let row = 0; row < 15_000; row += 10) frame.weights[row] = -1;
  const factors = fitReweighter(frame, 10, context).margins.map(Math.exp);
  const weighted = (values) =>
    sum(values, (value, row) => value * frame.weights[row] * Math.min(factors[row], 10));
  expect(weighted(source.a.map(() => 1))).toBeCloseTo(12_000, 3);
  expect(Math.abs(weighted(source.a) / 12_000 - 0.25)).toBeLessThan(0.06);
});

describe('data where there is no simulation get a message that says where, and no factor past the cap', () => {
  const [source, target] = [sixVariables(8000, 1), sixVariables(8000, 2)];
  test.each([
    [
      'beyond its end',
      (row) => source.a[row] < 1.5,
      /Where a is from 1\.(49|50)\d* to [34]\.\d+, data has \d+ events \(\d\.\d%\) and mc has none/,
    ],
    ['in a gap', (row) => Math.abs(source.d[row] - 0.25) > 0.25, /Where d is from -?0\.00\d* to 0\.(49|5)/],
    [
      'in a corner',
      (row) => source.a[row] < 0.5 || source.d[row] < 0.5,
      /mostly where (a is from 0\.[56].* and d|d is from 0\.[56].* and a) is from 0\.[56].*capped at 10/,
    ],
  ])('%s', (_, keeps, message) => {
    const { result } = reweight(pooled(where(source, keeps), target), 10, SIDES, context);
    expect(result.warnings.join('\n')).toMatch(message);
    expect(result.factors.most).toBeLessThanOrEqual(10);
  });
});

const simulated = sixVariables(4000, 1);
const mc = writeCsv(at('ttbar.csv'), simulated);
const data = writeCsv(at('data.csv'), sixVariables(4000, 2, true));
const peaked = sixVariables(2000, 3);
const signal = writeCsv(at('signal.csv'), { ...peaked, f: peaked.f.map((value) => value + 1) });

test("apply writes a factor that keeps the yield, and that is an event's own in any file", () => {
  const { variables, from, to } = cliJson(
    'reweight',
    mc,
    '--data',
    data,
    '--out',
    at('model.json'),
    '--reweight-cap',
    2,
  );
  expect([from, to, variables[0].name]).toEqual([['ttbar'], ['data'], 'a']);
  const factors = written(at('model.json'), mc);
  expect(mean(factors)).toBeCloseTo(1, 5);
  expect(max(factors)).toBe(2);
  const exported = cliJson('export', at('model.json'), '--format', 'onnx', '--out', at('model.onnx'));
  expect(exported.difference).toBeLessThan(1e-5);
  const isHigh = (row) => simulated.a[row] > 1;
  expect(written(at('model.json'), writeCsv(at('high.csv'), where(simulated, isHigh)))).toEqual(
    factors.filter((_, row) => isHigh(row)),
  );
  expect(cli('evaluate', at('model.json'), '--signal', signal, '--background', mc).stderr).toContain(
    'is a reweighter',
  );
});

test('with an event ID, the saved model gives the very factors that go into the weight', () => {
  const numbered = (name, columns, first) =>
    writeCsv(at(name), { event: range(first, first + 4000), ...columns });
  const flags = [
    '--background',
    numbered('mc.csv', simulated, 0),
    '--data',
    numbered('run.csv', sixVariables(4000, 2, true), 1e5),
  ];
  expect(cliJson('reweight', ...flags, '--out', at('folds.json')).byEventId).toBe(true);
  cliJson('convert', ...flags, '--reweight-in', ...Object.keys(simulated), '--out', at('weighted.csv'));
  const weights = readFileSync(at('weighted.csv'), 'utf8')
    .split('\n')
    .slice(1, 4001)
    .map((line) => Number(line.split(',').at(-1)));
  expect(deviation(weights)).toBeGreaterThan(0.2);
  written(at('folds.json'), at('mc.csv')).forEach((factor, row) =>
    expect(factor).toBeCloseTo(weights[row], 6),
  );
});

test('a search must say where its background is matched to the data, whose signal it would take up', () => {
  const [signal, background, data] = [3, 4, 5].map((seed) =>
    writeCsv(at(`${seed}.csv`), sixVariables(300, seed)),
  );
  const flags = [
    'inspect',
    '--signal',
    signal,
    '--background',
    background,
    '--data',
    data,
    '--reweight-in',
    'a',
  ];
  const { status, stderr } = cli(...flags);
  expect([status, stderr]).toEqual([2, expect.stringContaining('absorbs any signal')]);
  expect(cli(...flags, '--reweight-if', 'b < 1').status).toBe(0);
});

test('simulated signal is reweighted to the signal that sWeights find in data', () => {
  const [recorded, own] = [candidates(20_000, 1), candidates(5000, 2, 1)];
  const shifted = writeCsv(at('peak.csv'), { mass: own.mass, x: own.x.map((value) => value - 0.3) });
  cliJson(
    'reweight',
    shifted,
    '--data',
    writeCsv(at('recorded.csv'), recorded),
    '--splot',
    'mass',
    '--out',
    at('splot.json'),
  );
  const factors = written(at('splot.json'), shifted);
  expect(Math.abs(mean(own.x, (value, row) => (value - 0.3) * factors[row]) - 1)).toBeLessThan(0.08);
});

test("the review's fix and one edit put the factor in the weight, where it outlasts cuts, variations and a session", async () => {
  const engine = await engineWith(signal, mc, data);
  const { api, runs, session } = engine;
  const mismodelling = async () => {
    const { id } = await runs.complete('train', { learner: 'fisher' });
    return [id, (await api.review({ id, cut: 0.9 })).findings.find(({ kind }) => kind === 'mismodelling')];
  };
  const [first, finding] = await mismodelling();
  await api.edit({ edit: finding.fixes.find(({ label }) => label.startsWith('Reweight')).edit });
  const { reweighting } = session.analysis;
  expect(reweighting).toEqual(proposedReweighting(session.analysis));
  const { id, result } = await runs.complete('reweight', reweighting);
  expect(runCopied(await api.commandLine({ kind: 'reweight', options: reweighting })).auc).toEqual(
    result.auc,
  );
  expect(runs.summary(runs.record(first)).stale).toBe(false);

  await api.edit({ edit: { reweighting: { ...reweighting, applied: reweighting.from } } });
  expect(runs.summary(runs.record(first)).stale).toBe(true);
  expect((await mismodelling())[1]).toBeUndefined();
  const yields = async (own) => (await own.api.overview({})).samples.map(({ selected }) => selected);
  const [ofSignal, ofMc] = await yields(engine);
  expect([ofSignal.weightSquared, ofMc.weight]).toEqual([2000, expect.closeTo(4000, 3)]);
  expect(4000 ** 2 / ofMc.weightSquared).toBeCloseTo(result.effectiveEvents.after, 3);

  const variations = [{ name: 'double', kind: 'weight', text: '2' }];
  await api.edit({ edit: { cuts: [{ expression: 'a > 0', enabled: true }], variations } });
  const [, cut, ofData] = await yields(engine);
  expect(Math.abs(cut.weight - ofData.weight)).toBeLessThan(80);
  const [varied] = await engine.data.variedFrames(
    session.analysis,
    { parts: ['all'], columns: [], variations: ['double'] },
    {},
  );
  const { weights, samples } = loadFrame(varied.frames.all);
  expect(sum(weights, (weight, row) => weight * (samples[row] === 1))).toBeCloseTo(2 * cut.weight, 6);
  const trained = await runs.complete('train', { learner: 'fisher' });
  const command = await api.commandLine({ kind: 'train', options: { learner: 'fisher' } });
  expect(command).toContain('--reweight-in');
  expect(runCopied(command).test.auc).toBe(trained.result.test.auc);
  await expect(api.changeSample({ name: 'data', sample: null })).rejects.toThrow(
    'Take its factor out of the weight',
  );

  await api.saveSession({ path: at('saved.separatrix') });
  const reopened = await engineWith();
  await reopened.api.openSession({ path: at('saved.separatrix') });
  expect(await yields(reopened)).toEqual(await yields(engine));
  for (const own of [engine, reopened])
    expect(own.runs.records.filter(({ kind }) => kind === 'reweight').map((run) => run.id)).toEqual([id]);
  expect(cliJson('run', at('saved.separatrix')).test.auc).toBe(trained.result.test.auc);
});
