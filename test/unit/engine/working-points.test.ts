import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { greatest, range, sum } from 'd3-array';
import { csvParse } from 'd3';
import { describe, expect, test } from 'vitest';
import { massWindowOf } from '../../../src-main/expressions/intervals.ts';
import { meritOf } from '../../../src-main/metrics/figures.ts';
import { cli, cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
/** The background's density falls along a straight line from 4 to 6, and a tenth of the weights are negative. */
const path = writeEvents(join(folder, 'events.csv'), 20_000, ({ index, normal, uniform }) => {
  const label = Number(uniform() < 0.3);
  const mass = label ? 5 + 0.1 * normal() : 6 - 2 * Math.sqrt(uniform());
  const w = (uniform() < 0.1 ? -1 : 1) * (label ? 0.02 : 0.3);
  return { held: index % 2, x: normal() + 2 * label, mass: mass.toFixed(4), w, label };
});
const DATA = [path, ...'--label label --weight w --features x --test-if held==1 --model fisher'.split(' ')];
const WINDOW = 'abs(mass - 5) < 0.20005';
const SIDEBANDS = 'mass > 4.00005 && mass < 4.60005 || 5.50005 < mass && mass < 5.70005';
const inWindow = ({ mass }) => Math.abs(mass - 5) < 0.20005;

/** Trains, and gives the result with every event as `apply` scores it. */
function trained(name, ...flags) {
  const [model, out] = ['json', 'csv'].map((ending) => join(folder, `${name}.${ending}`));
  const result = cliJson('train', ...DATA, ...flags, '--out', model);
  cliJson('apply', model, path, '--out', out, '--keep', 'held', 'mass', 'w', 'label');
  const rows = csvParse(readFileSync(out, 'utf8'), (row) =>
    Object.fromEntries(Object.entries(row).map(([key, text]) => [key, Number(text)])),
  );
  return { ...result, model, rows };
}

/** The yield of a class past a cut: its efficiency in one half of the events, times its whole weight. */
function yieldOf(rows, label, cut, held) {
  const own = rows.filter((row) => row.label === label);
  const half = own.filter((row) => row.held === held);
  const weight = (some) => sum(some, ({ w }) => w);
  return (weight(own) * weight(half.filter(({ score }) => score >= cut))) / weight(half);
}

test.each([
  ['punzi', 0.5 / 11.5],
  ['punzi=5', 0.5 / 12.5],
  ['ams', 1.85311],
  ['S/sqrt(S+B)', 20 / Math.sqrt(120)],
  ['s / hypot(sqrt(b), sigma_b) * (eff_b < 0.2 ? 2^2 : -1)', 80 / Math.sqrt(109)],
])('%s has its known value for 20 signal over 100 background', (figure, value) => {
  const outcome = {
    signal: { value: 20 },
    background: { value: 100, error: 3 },
    signalEfficiency: { value: 0.5 },
    backgroundEfficiency: { value: 0.1 },
  };
  expect(meritOf(figure)(outcome)).toBeCloseTo(value, 4);
});

test("Punzi's cut in a window is the best by hand, and its yields are those of the window's test events", () => {
  const { cut, rows } = trained('punzi', '--cut-at', 'punzi', '--window', WINDOW);
  const own = rows.filter(inWindow);
  const punzi = (score, held) =>
    yieldOf(own, 1, score, held) / yieldOf(own, 1, 0, held) / (1.5 + Math.sqrt(yieldOf(own, 0, score, held)));
  const best = greatest(range(0.1, 0.95, 0.01), (score) => punzi(score, 0));
  expect(punzi(cut.score, 0) / punzi(best, 0)).toBeGreaterThan(0.98);
  const [{ signal, background, figure }] = cut.signals;
  expect(signal.value).toBeCloseTo(yieldOf(own, 1, cut.score, 1), 6);
  expect(background.value).toBeCloseTo(yieldOf(own, 0, cut.score, 1), 6);
  expect(figure).toBeCloseTo(punzi(cut.score, 1), 8);
});

test('sidebands give the true background of a window that has none of its events, also in the fit', () => {
  const blind = ['--cut', `label == 1 || !(${WINDOW})`, '--window', WINDOW];
  expect(cli('train', ...DATA, ...blind).stderr).toContain(
    'has no background, or too little to split. Widen it, or give sidebands',
  );
  const workspace = join(folder, 'workspace.json');
  const { cut } = cliJson(
    'train',
    ...DATA,
    ...blind,
    '--sidebands',
    SIDEBANDS,
    '--cut-at',
    '0.0000002',
    '--workspace',
    workspace,
  );
  const [{ background }] = cut.signals;
  // The window holds a fifth of the background, whose mean weight is 0.24.
  expect(Math.abs(background.value - 0.2 * 14_000 * 0.24)).toBeLessThan(3 * background.error);
  expect(background.error).toBeLessThan(35);
  const { samples } = JSON.parse(readFileSync(workspace, 'utf8')).channels[0];
  const backgrounds = samples.filter(({ modifiers }) => !modifiers.some(({ name }) => name === 'mu'));
  expect(sum(backgrounds.flatMap(({ data }) => data))).toBeCloseTo(background.value, 2);
});

test('sidebands give the true background of a window on a steep spectrum', () => {
  const steep = writeEvents(join(folder, 'steep.csv'), 40_000, ({ index, normal, uniform }) => {
    const label = Number(uniform() < 0.1);
    const mass = label ? 5 + 0.1 * normal() : 4 - Math.log(1 - uniform()) / 2;
    return { held: index % 2, x: normal() + 2 * label, mass, w: 1, label };
  });
  const counting = ['--window', WINDOW, '--sidebands', SIDEBANDS, '--cut-at', '0.0000002'];
  const [{ background }] = cliJson('train', steep, ...DATA.slice(1), ...counting).cut.signals;
  expect(background.value / (36_000 * (Math.exp(-1.6) - Math.exp(-2.4)))).toBeCloseTo(1, 1);
});

test('a window and its sidebands are read as ranges however they are spelt', () => {
  expect(massWindowOf('abs(m + 1) <= 0.1', 'abs(m + 1) > 0.2 && !(m >= 0) && -2 < m')).toEqual({
    variable: 'm',
    window: [-1.1, -0.9],
    sidebands: [
      [-2, -1.2],
      [-0.8, 0],
    ],
  });
});

test.each([
  ['m > 1 && m < 2', 'm > 3', /open end/],
  ['m > 1 && m < 2', 'n > 3 && n < 4', /the same one variable/],
  ['m > 1 && m < 2', 'm > 1.5 && m < 4', /from 1.5 to 4 overlaps the window from 1 to 2/],
  ['m * m < 2', 'm > 3 && m < 4', /must compare m/],
])('the window %s with sidebands %s is refused', (window, sidebands, message) => {
  expect(() => massWindowOf(window, sidebands)).toThrow(message);
});

test('named points reach their rates on unseen events, and go into the scores and the exports', () => {
  const points = ['loose=efficiency=0.9', 'medium=mistag=0.05', 'tight=0.95'].flatMap((point) => [
    '--point',
    point,
  ]);
  const { cut, model, rows } = trained('named', ...points);
  const [loose, medium, tight] = cut.points;
  const share = (label, score) => yieldOf(rows, label, score, 1) / yieldOf(rows, label, 0, 1);
  expect(Math.abs(share(1, loose.cut) - 0.9)).toBeLessThan(0.025);
  expect(Math.abs(share(0, medium.cut) - 0.05)).toBeLessThan(0.012);
  expect(medium.backgroundEfficiency.value).toBeCloseTo(share(0, medium.cut), 8);
  expect(rows.every((row) => row.medium === Number(row.score >= medium.cut))).toBe(true);
  const exported = cliJson('export', model, '--format', 'onnx', '--raw', '--out', join(folder, 'named.onnx'));
  expect(tight.cut).toBe(0.95);
  expect(exported.points[2].cut).toBeCloseTo(Math.log(19), 5);
});

test('a slip in a formula is refused before any file is read', () => {
  expect(cli('train', 'absent.csv', '--cut-at', 's/sqrt(c)').stderr).toMatch(/--cut-at.*"c" is none of s, b/);
});

describe('in a session', () => {
  async function withModel(evaluation) {
    const engine = await engineWith(path);
    await engine.api.edit({ edit: { weight: 'w', features: ['x'], learner: 'fisher' } });
    const { id } = await engine.runs.complete('train', {});
    const judge = (change) => engine.api.edit({ edit: { evaluation: change } });
    await judge(evaluation);
    return { engine, id, judge };
  }
  const marked = (sidebands) => ({
    workingPoint: { kind: 'figure', figure: 'ams' },
    window: { variable: 'mass', window: [4.8, 5.2], sidebands },
  });

  test('a window leaves the model fresh, and what cannot be counted is refused with its place', async () => {
    const { engine, id, judge } = await withModel(
      marked([
        [4, 4.5],
        [7, 8],
      ]),
    );
    expect(engine.runs.summary(engine.runs.record(id)).stale).toBe(false);
    await expect(engine.api.chosenCut({ id })).rejects.toThrow(
      /The sideband of mass from 7 to 8 has no background events. The background's mass runs from 4.*to 5\.9/,
    );
    await judge(marked([[3, 4.5]]));
    await expect(engine.api.chosenCut({ id })).rejects.toThrow('from 3 to 4.5 reaches past the events');
    await judge({ workingPoint: { kind: 'mistag', rate: 1e-5 } });
    await expect(engine.api.chosenCut({ id })).rejects.toThrow('is less than one of the');
    await expect(judge({ window: 'absent > 1' })).rejects.toThrow('absent');
  });

  test('a search scores its trials by the figure in the window', async () => {
    const { engine, id } = await withModel(
      marked([
        [4, 4.5],
        [5.5, 5.9],
      ]),
    );
    const { scan } = await engine.api.chosenCut({ id });
    const over = { scaling: { values: ['standardise'] } };
    const { result } = await engine.runs.complete('tune', { metric: 'ams', search: 'grid', over });
    const best = Math.max(...scan.values.map(({ value }) => value));
    expect(Math.abs(result.best.score / best - 1)).toBeLessThan(0.08);
  });

  test('a copied command gives the same flat model, cut and points', async () => {
    const points = [{ name: 'tight', at: { kind: 'mistag', rate: 0.01 } }];
    const { engine } = await withModel({
      ...marked([
        [4, 4.5],
        [5.5, 5.9],
      ]),
      points,
    });
    await engine.api.edit({ edit: { flat: { variables: ['mass'], classes: 'both', strength: 3 } } });
    const { id, result } = await engine.runs.complete('train', {});
    const line = await engine.api.commandLine({ kind: 'train', options: {} });
    const words = line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));
    const again = cliJson(...words.slice(1));
    const cut = await engine.api.chosenCut({ id });
    expect(again.test.auc).toBe(result.test.auc);
    expect(again.cut).toMatchObject({ score: cut.score, points: cut.points });
  });
});
