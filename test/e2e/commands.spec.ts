import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test.skip(process.platform === 'win32', 'Commands are quoted for a POSIX shell.');

test('the commands of studies and of built models give the numbers on the screen', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.call('edit', {
    edit: { features: ['x', 'y', 'noise'], spectators: ['mass'], settings: { bdt: { trees: 20 } } },
  });
  const runCopied = async (panel) => shell(app, await app.copyCommand(panel));
  const other = (await app.finish('train', { learner: 'mlp' })).id;
  const model = (await app.finish('train', {})).id;
  await app.finish('learningCurve', { model });

  await app.step('Evaluate');
  for (const [tab, panel, kind, options] of [
    ['Overview', 'Performance', 'compareModels', { model: other, other: model }],
    ['Validation', 'Learning curve', 'learningCurve', { model }],
    ['Variables', 'Efficiency', 'efficiencyCurve', { model, cut: 0.5, column: 'mass' }],
    ['Variables', 'Decision regions', 'dependence', { model, features: ['x', 'y'] }],
    ['Review', 'Sculpting of mass', 'sculpting', { model, cut: 0.5 }],
  ]) {
    await app.tab(tab);
    expect((await runCopied(app.panel(panel)))[kind]).toEqual((await app.finish(kind, options)).result);
    await app.shot(`command-${kind}`);
  }
  await app.tab('Validation');
  await expect(app.panel('Training curve')).toContainText('Validation loss');

  await app.call('edit', { edit: { featureSets: [{ name: 'Two', features: ['x', 'y'] }] } });
  await app.step('Features');
  await app.tab('Compare');
  expect((await runCopied(app.panel('Feature sets'))).compareSets).toEqual(
    (await app.finish('compareSets', {})).result,
  );

  await app.step('Train');
  for (const [title, kind, options] of [
    [/^Stack/, 'combine', { models: [other, model], method: 'stack' }],
    [/on all events$/, 'retrain', { model }],
  ]) {
    const { result } = await app.finish(kind, options);
    expect((await runCopied(page.getByRole('region', { name: title }))).test.auc).toBe(result.test.auc);
  }
});

test('the commands of the Export step write the files that its buttons do', async ({ app, page }) => {
  const toy = writeToyTable(app.folder);
  await app.open(toy);
  await app.call('edit', { edit: { settings: { bdt: { trees: 20 } } } });
  const { result } = await app.finish('train');
  // The commands are still those of the model, whatever has changed since.
  await app.call('edit', { edit: { settings: { bdt: { trees: 5 } }, chosen: ['x'] } });
  await app.step('Export');
  const written = (name) => readFileSync(join(app.folder, name));

  await app.button('Export as ONNX').click();
  await app.choose('clicked.onnx');
  await expect(page.getByText(/^Read back by/)).toBeVisible();
  shell(app, await app.copyCommand(page.getByRole('listitem').filter({ hasText: 'onnxruntime, in' })));
  expect(String(written('bdt_onnx.onnx.vectors.csv'))).toBe(String(written('clicked.onnx.vectors.csv')));

  await app.button('Choose files…').click();
  await app.choose(toy);
  await app.button('Write scores…').click();
  await app.choose('clicked.csv');
  await expect(page.getByText(/^Wrote .*clicked\.csv/)).toBeVisible();
  shell(app, await app.copyCommand(app.panel('Apply to new files')));
  expect(String(written('toy-scores.csv'))).toBe(String(written('clicked.csv')));

  for (const [panel, file] of [
    ['Save the model', 'bdt.json'],
    ['Results in ROOT', 'results.root'],
    ['Report', 'report.html'],
  ]) {
    expect(shell(app, await app.copyCommand(app.panel(panel))).test.auc).toBe(result.test.auc);
    expect(existsSync(join(app.folder, file))).toBe(true);
  }
});
