import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sum } from 'd3-array';
import { expect, test, vi } from 'vitest';
import { cutIndex, efficiencyAt, totalOf } from '../../../src-main/statistics/cuts.ts';
import { evaluationSchema } from '../../../src-main/contract/analysis.ts';
import { hypotheses } from '../../../src-main/statistics/yields.ts';
import { commandLine } from '../../../src-main/engine/command-line.ts';
import { toVersion2 } from '../../../src-main/formats/migrations/version-2.ts';
import { writeResultsFile } from '../../../src-main/formats/results-file.ts';
import { writeRootFile } from '../../../src-main/io/root/write/index.ts';
import { memoryFrame } from '../../../src-main/frames/frame.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { writeEvents } from '../../support/toy-events.ts';

vi.mock('../../../src-main/io/root/write/index.ts', { spy: true });

const folder = scratchFolder();
const file = (name, count, shift, total) =>
  writeEvents(
    join(folder, `${name}.csv`),
    count,
    ({ normal }) => ({ x: normal() + shift, y: normal() + shift, weight: total / count }),
    count,
  );
const signals = [file('light', 1000, 1, 40), file('heavy', 1001, 2, 4)];
const backgrounds = [file('top', 2000, 0.5, 100), file('jets', 2001, -0.5, 900)];
const samples = ['--signal', ...signals, '--background', ...backgrounds, '--model', 'fisher'];

async function trained(edit = {}) {
  const engine = await engineWith();
  await engine.api.openFiles({ paths: signals, role: 'signal' });
  await engine.api.openFiles({ paths: backgrounds, role: 'background' });
  await engine.api.openFiles({ paths: [file('recorded', 3000, 0, 3000)], role: 'data' });
  await engine.api.edit({ edit: { learner: 'fisher', ...edit } });
  return { engine, ...(await engine.runs.complete('train', {})) };
}

test('a typed yield changes only the sample or class that it is for', async () => {
  const { result } = await trained();
  const yields = (evaluation) =>
    hypotheses(result.test.cuts, evaluationSchema.parse(evaluation)).map(({ signal, background }) =>
      [signal, background].map(({ weight }) => Number(totalOf(weight).toFixed(6))),
    );
  expect(yields({ expected: { background: 500 } })).toEqual([
    [40, 500],
    [4, 500],
  ]);
  expect(yields({ sampleYields: { heavy: 7, top: 50 } })).toEqual([
    [40, 950],
    [7, 950],
  ]);
  expect(yields({ expected: { signal: 22 }, sumSignals: true })).toEqual([[22, 1000]]);
});

test("the command line takes each sample's yield and each signal's cut, and the model names its signal", () => {
  const out = join(folder, 'model.json');
  const flags = ['--expected', 'heavy=7', 'jets=400', '--cut-at', '0.0000002', '--cut-for', 'heavy=0.9'];
  const { cut } = cliJson('train', ...samples, ...flags, '--for-signal', 'heavy', '--out', out);
  const totals = ({ confusion }) =>
    Object.values(confusion).map(({ passed, failed }) => Math.round(passed + failed));
  expect(cut.signals.map((own) => [own.name, own.score, ...totals(own)])).toEqual([
    ['light', 2e-7, 40, 500],
    ['heavy', 0.9, 7, 500],
  ]);
  expect(JSON.parse(readFileSync(out, 'utf8'))).toMatchObject({ cut: 0.9, cutFor: 'heavy' });
  const exported = join(folder, 'model.py');
  expect(cli('export', out, '--format', 'python', '--out', exported).stdout).toContain('signal (heavy)');
  expect(readFileSync(`${exported}.card.txt`, 'utf8')).toContain('chosen for the signal "heavy"');
});

test('files may follow --expected S,B, and a name that is no sample is refused', () => {
  const [{ confusion }] = cliJson(
    'train',
    '--expected',
    '5,60',
    signals[0],
    '--background',
    backgrounds[0],
    '--model',
    'fisher',
  ).cut.signals;
  expect(confusion.background.passed + confusion.background.failed).toBeCloseTo(60, 9);
  expect(cli('train', ...samples, '--expected', 'hevy=7').stderr).toContain(
    '"hevy", which is no simulated sample',
  );
});

test("a sample's yield and cut follow it through a rename, and into the copied command", async () => {
  const evaluation = {
    signal: 'heavy',
    signalCuts: { heavy: 0.9 },
    sampleYields: { heavy: 7 },
    expected: { background: 500 },
  };
  const { engine } = await trained({ evaluation });
  const heavy = engine.state.analysis.samples.find(({ name }) => name === 'heavy');
  await engine.api.changeSample({ name: 'heavy', sample: { ...heavy, name: 'm800' } });
  expect(commandLine(engine, 'train', {})).toContain(
    '--cut-for m800=0.9 --for-signal m800 --expected ,500 --expected m800=7',
  );
});

test("the results file's histograms hold the typed yields", async () => {
  const frame = memoryFrame([], {
    labels: Uint8Array.of(1, 1, 0, 0),
    weights: Float64Array.of(1, 2, 3, 9),
    samples: Uint16Array.of(0, 1, 2, 3),
  });
  const part = { frame, margins: [Float64Array.of(1, 1, -1, -1)] };
  await writeResultsFile(join(folder, 'results.root'), {
    scores: ['score'],
    samples: ['light', 'heavy', 'top', 'jets'],
    train: part,
    test: part,
    data: null,
    bins: 4,
    evaluation: evaluationSchema.parse({ expected: { background: 100 }, sampleYields: { heavy: 7 } }),
  });
  const [, , histograms] = writeRootFile.mock.lastCall;
  expect(histograms.map(({ weight }) => sum(weight))).toEqual(
    [2, 7, 25, 75].map((total) => expect.closeTo(total, 9)),
  );
});

test.each([
  ['balanced classes', {}],
  [
    'unbalanced ones, whose scores are all low',
    { learner: 'logistic', settings: { logistic: { balance: 'none' } } },
  ],
])('data are hidden over nine tenths of every signal, with %s', async (_, edit) => {
  const { engine, id, result } = await trained(edit);
  const { blindFrom, scores } = (await engine.runs.complete('mismodelling', { model: id, cut: 0.99 })).result;
  const { cuts } = result.test;
  const hidden = cuts.samples
    .filter(({ signal }) => signal)
    .map((sample) => efficiencyAt(sample, cutIndex(cuts, blindFrom)).value);
  expect(Math.min(...hidden)).toBeGreaterThanOrEqual(0.9);
  expect(Math.min(...hidden)).toBeLessThan(0.97);
  expect(sum(scores.data.rows.slice(Math.ceil(blindFrom * 20)))).toBe(0);
});

test('an undo or redo that would unblind is refused without leave', async () => {
  const { api } = await engineWith(...signals);
  await api.edit({ edit: { evaluation: { unblinded: true } } });
  expect((await api.undo({})).unblinds).toEqual({ undo: false, redo: true });
  await expect(api.redo({})).rejects.toThrow('unblind');
  await api.redo({ unblind: true });
  await api.edit({ edit: { evaluation: { unblinded: false } } });
  await expect(api.undo({})).rejects.toThrow('unblind');
  expect((await api.undo({ unblind: true })).analysis.evaluation.unblinded).toBe(true);
});

test("a version 1 result's impossible figures are mended as it is read", async () => {
  const engine = await engineWith();
  const fixtures = resolve(import.meta.dirname, '../../fixtures/version-1');
  await engine.api.openSession({ path: join(fixtures, 'session.separatrix') });
  const { model } = JSON.parse(readFileSync(join(fixtures, 'expected.json'), 'utf8'));
  const result = await engine.api.runResult({ id: model });
  const impossible = {
    ...result.test,
    balancedAccuracy: 1.22,
    efficiencies: [{ backgroundRate: 0.1, efficiency: -0.4 }],
  };
  expect(toVersion2.result({ ...result, test: impossible }, 'train').test).toMatchObject({
    balancedAccuracy: result.test.balancedAccuracy,
    efficiencies: [{ efficiency: 0 }],
  });
  expect((await engine.api.chosenCut({ id: model })).score).toBe(0.6);
});
