import { expect, test } from './support/app.ts';
import { writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test('the commands of studies and of built models give the numbers on the screen', async ({ app, page }) => {
  test.skip(process.platform === 'win32', 'Commands are quoted for a POSIX shell.');
  await app.open(writeToyTable(app.folder));
  await app.call('edit', {
    edit: { features: ['x', 'y', 'noise'], spectators: ['mass'], settings: { bdt: { trees: 20 } } },
  });
  const finish = async (kind, options) => {
    const { id } = await app.call('startRun', { kind, options });
    return { id, result: await app.call('runResult', { id }) };
  };
  async function runCopied(panel) {
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await app.button('Copy as command line', panel).click();
    const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(clipboard).not.toBe('');
    return shell(app, await clipboard());
  }
  const other = (await finish('train', { learner: 'mlp' })).id;
  const model = (await finish('train', {})).id;
  await finish('learningCurve', { model });

  await app.step('Evaluate');
  for (const [tab, panel, kind, options] of [
    ['Overview', 'Performance', 'compareModels', { model: other, other: model }],
    ['Validation', 'Learning curve', 'learningCurve', { model }],
    ['Variables', 'Efficiency', 'efficiencyCurve', { model, cut: 0.5, column: 'mass' }],
    ['Variables', 'Decision regions', 'dependence', { model, features: ['x', 'y'] }],
    ['Review', 'Sculpting of mass', 'sculpting', { model, cut: 0.5 }],
  ]) {
    await app.tab(tab);
    expect((await runCopied(app.panel(panel)))[kind]).toEqual((await finish(kind, options)).result);
    await app.shot(`command-${kind}`);
  }
  await app.tab('Validation');
  await expect(app.panel('Training curve')).toContainText('Validation loss');

  await app.call('edit', { edit: { featureSets: [{ name: 'Two', features: ['x', 'y'] }] } });
  await app.step('Features');
  await app.tab('Compare');
  expect((await runCopied(app.panel('Feature sets'))).compareSets).toEqual(
    (await finish('compareSets', {})).result,
  );

  await app.step('Train');
  for (const [title, kind, options] of [
    [/^Stack/, 'combine', { models: [other, model], method: 'stack' }],
    [/on all events$/, 'retrain', { model }],
  ]) {
    const { result } = await finish(kind, options);
    expect((await runCopied(page.getByRole('region', { name: title }))).test.auc).toBe(result.test.auc);
  }
});
