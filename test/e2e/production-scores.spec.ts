import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, sum } from 'd3';
import { productionAnalysis, writeProduction } from '../support/production.ts';
import { expect, test } from './support/app.ts';
import { writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test('a production is scored file by file, past a bad file, and a second press does only what is left', async ({
  app,
}) => {
  const production = await writeProduction(join(app.folder, 'nano'), { processes: 4, files: 1 });
  await app.call('edit', { edit: { ...productionAnalysis(production), settings: { bdt: { trees: 10 } } } });
  await app.finish('train', { learner: 'fisher' });
  await app.finish('train');
  await app.step('Export');
  const panel = app.panel('Apply to new files');
  await app.button("Use the samples' 8 files").click();
  const folder = join(app.folder, 'nano-scores');
  await expect(panel.getByRole('textbox', { name: 'Folder for the outputs' })).toHaveValue(folder);

  await app.button('Choose folders…').click();
  await app.choose(join(app.folder, 'nano', '*', '*', '*.root'));
  await app.type('File 1', join(app.folder, 'nano', '2018', 'WW'));
  await expect(panel.getByRole('textbox', { name: 'Folder for the outputs' })).toHaveValue(
    join(app.folder, 'nano', '2018', 'WW-scores'),
  );
  await app.button("Use the samples' 8 files").click();

  await app.button('More models, trees and variations').click();
  await app.type('Name of the score', '2nd');
  await expect(panel).toContainText('not start with a digit');
  await app.type('Name of the score', 'mva');
  await app.type('Variations', 'jes');
  await expect(panel).toContainText('takes NAME=weight:EXPRESSION');
  await app.type('Variations', '');
  await panel.getByRole('combobox', { name: 'Add a model' }).selectOption({ index: 1 });
  await panel.getByRole('textbox', { name: /^Name of the score of/ }).fill('second');
  await app.button('Write scores').click();
  await expect(panel).toContainText(`Wrote 8 files in ${folder}.`);
  await expect(panel).toContainText(
    /hold mva, mva_unclustUp, .*second.* of Events, Events_jesUp and Events_jesDown/,
  );
  await app.shot('apply-production');
  const exported = app.page.getByRole('combobox', { name: 'Model to export' });
  await exported.selectOption({ label: 'Fisher discriminant' });
  await expect(panel).toContainText('Earlier, with Boosted decision trees:');
  await exported.selectOption({ label: 'Boosted decision trees' });

  // The same files under a pattern, with one more that is broken and one output gone.
  writeFileSync(join(app.folder, 'nano', '2018', 'WW', 'nano_9.root'), 'root, but cut short');
  await app.button('Choose folders…').click();
  await app.choose(join(app.folder, 'nano', '*', '*', '*.root'));
  rmSync(join(folder, '2017', 'WW', 'nano_1.root'));
  await app.button('Write scores').click();
  await expect(panel).toContainText('Wrote 1 file in');
  await expect(panel).toContainText('Kept 7 from an earlier run');
  await expect(panel.getByRole('alert')).toContainText('nano_9.root');
  await app.shot('apply-production-again');
  expect(readdirSync(join(folder, '2018', 'WW'))).toEqual(['nano_1.root']);

  rmSync(join(app.folder, 'nano', '2018', 'WW', 'nano_9.root'));
  rmSync(folder, { recursive: true });
  shell(app, await app.copyCommand(panel));
  expect(existsSync(join(folder, '2017', 'WW', 'nano_1.root'))).toBe(true);
});

test('Shapley values are written from the window, and sum to the margin', async ({ app }) => {
  const toy = writeToyTable(app.folder);
  await app.open(toy);
  await app.call('edit', { edit: { settings: { bdt: { trees: 10 } } } });
  const { id } = await app.finish('train');
  await app.call('applyModel', {
    model: { run: id },
    paths: [toy],
    raw: true,
    out: join(app.folder, 'raw.csv'),
  });
  await app.step('Export');
  await app.button('Choose files…').click();
  await app.choose(toy);
  await app.tab('Shapley values');
  await app.button('Write values…').click();
  await app.choose('values.csv');
  await expect(app.panel('Apply to new files')).toContainText(/Wrote .*values\.csv/);
  const [values, raw] = ['values.csv', 'raw.csv'].map((name) =>
    csvParse(readFileSync(join(app.folder, name), 'utf8')),
  );
  expect(values).toHaveLength(raw.length);
  values.forEach((row, at) => expect(sum(Object.values(row))).toBeCloseTo(Number(raw[at].score), 5));
  expect(await app.copyCommand(app.panel('Apply to new files'))).toContain('separatrix explain');
});
