import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diagnostics } from '../../../src-main/contract/diagnostics.ts';
import { cliJson } from '../../support/cli.ts';
import { engineWith } from '../../support/engine.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { twoGaussians, writeEvents } from '../../support/toy-events.ts';

const folder = scratchFolder();
const file = writeEvents(join(folder, 'events.csv'), 400, twoGaussians);

/** The runs of a report's diagnostics, by their names. */
async function reported(engine, id) {
  const path = join(folder, 'report.html');
  await engine.api.writeReport({ id, path });
  const report = JSON.parse(/id="report"[^>]*>([^<]*)</.exec(readFileSync(path, 'utf8'))[1]);
  const runOf = (run) => ({ ...report.state.runs.find(({ id }) => id === run), result: report.results[run] });
  return Object.fromEntries(report.diagnostics.map(({ name, run }) => [name, runOf(run)]));
}

test('a report holds the diagnostics that apply, a newly declared one too, and the slowest once run', async () => {
  diagnostics.coarse = {
    kind: 'efficiencyCurve',
    cost: 'quick',
    cut: 'chosen',
    defaults: ({ features }) => ({ column: features[0], bins: 3 }),
  };
  onTestFinished(() => void delete diagnostics.coarse);
  const engine = await engineWith(file);
  const { id } = await engine.runs.complete('train', { learner: 'fisher' });
  const band = await engine.runs.complete('refitBand', { model: id, refits: 10 });

  const held = await reported(engine, id);
  expect(Object.keys(held)).toEqual([
    ...['shapley', 'importance', 'efficiencyCurve', 'dependence', 'regions', 'treeView', 'crossValidate'],
    ...['learningCurve', 'refitBand', 'coarse'],
  ]);
  expect(held.coarse.result.signal).toHaveLength(3);
  expect(held.coarse.options.cut).toBe((await engine.api.chosenCut({ id })).score);
  expect(held.refitBand.id).toBe(band.id);
  expect(held.regions.result).toMatchObject({ axes: [{}, {}], events: [] });
});

test('study takes a diagnostic by its name, with its declared options', () => {
  const study = (name, ...words) => cliJson('study', name, file, '--model', 'fisher', ...words)[name];
  const regions = study('regions');
  const features = regions.axes.map(({ feature }) => feature);
  expect(features).toHaveLength(2);
  expect(study('dependence', '--option', `features=${JSON.stringify(features)}`)).toEqual(regions);
});
