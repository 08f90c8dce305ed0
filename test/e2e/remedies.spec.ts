import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { hasRealData, realFile } from '../support/real-data.ts';
import { sixVariables, writeCsv } from '../support/remedy-toys.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { shell } from './support/shell.ts';

/** Drags across the first plot of a figure, between two shares of its width. */
async function drag(page, figure, from, to) {
  const { x, y, width, height } = await figure.locator('rect[cursor=crosshair]').first().boundingBox();
  await page.mouse.move(x + from * width, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + height / 2, { steps: 3 });
  await page.mouse.up();
}

async function openReport(app, id) {
  const path = join(app.folder, 'report.html');
  await app.call('writeReport', { id, path });
  const report = await app.page.context().newPage();
  await report.goto(pathToFileURL(path).href);
  return report;
}

test('real candidates give both classes by dragged sidebands and by a fit, which is undone, copied and reported', async ({
  app,
  page,
}) => {
  test.skip(!hasRealData);
  await app.open(realFile('flavour/RD_distribution.root'));
  await app.button('Use a mass peak…').click();
  await app.button('The mass: Choose…').click();
  await app.button('m_b', page.getByRole('dialog')).click();
  await expect(page.getByText(/in the window 5\.32\d to 5\.4[12]\d of m_b/).first()).toBeVisible();
  await drag(page, app.panel('The data'), 0.45, 0.55);
  await expect(page.getByRole('textbox', { name: 'Window start' })).toHaveValue(/^5\.31\d$/);
  await app.tab('Sideband');
  await drag(page, app.panel('The data'), 0.7, 0.9);
  await expect(page.getByRole('textbox', { name: 'Upper band start' })).toHaveValue(/^5\.5[78]\d?$/);
  await expect(page.getByText('count 0.').first()).toBeVisible();
  await expectAccessible(page, 'Sidebands');
  await app.shot('sidebands');

  await app.type('Upper band end', 8);
  await app.type('Upper band start', 7);
  await expect(page.getByText('No selected data lie in the sideband 7 to 8 of m_b')).toBeVisible();

  await page.getByRole('combobox', { name: 'Method' }).selectOption({ label: 'Fit the mass' });
  await expect(page.getByText('Its worst pull is -24, from 4.837')).toBeVisible();
  await drag(page, app.panel('Fit to the mass'), 0.25, 0.85);
  await expect(page.getByText('The fit to m_b from 5.1').first()).toBeVisible();
  await expect(page.getByRole('table', { name: 'Fitted parameters' })).toContainText('5.371');
  await expectAccessible(page, 'The fit to the mass');
  await app.shot('splot');

  await app.button('Stop').click();
  await expect(page.getByText('Which events are signal?')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('RD_distribution background').first()).toBeVisible();
  const { id, result } = await app.finish('train', { learner: 'fisher' });
  const command = await app.call('commandLine', { kind: 'train', options: { learner: 'fisher' } });
  expect(shell(app, command).test.auc).toBe(result.test.auc);
  const report = await openReport(app, id);
  await expect(report.getByRole('table', { name: 'Fitted parameters' })).toContainText('5.371');
});

test('the finding of mismodelling leads to a reweighting, which is changed, weighted by, applied and reported', async ({
  app,
  page,
}) => {
  const [signal, mc, data] = [
    ['signal', { ...sixVariables(3000, 3), f: sixVariables(3000, 3).f.map((value) => value + 1) }],
    ['ttbar', sixVariables(8000, 1)],
    ['data', sixVariables(8000, 2, true)],
  ].map(([name, columns]) => writeCsv(join(app.folder, `${name}.csv`), columns));
  await app.call('openFiles', { paths: [signal, mc, data] });
  await app.finish('train', { learner: 'fisher' });
  await app.step('Evaluate');
  await app.tab('Review');
  await app.button('Reweight the simulation').click();
  await expect(app.panel('a before and after')).toBeVisible({ timeout: 30_000 });
  await expectAccessible(page, 'Reweighting');
  await app.shot('reweighting');

  await app.button('Change…').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('checkbox', { name: 'f', exact: true }).uncheck();
  await app.type('Largest factor', 1.5);
  await expectAccessible(page, 'What to reweight');
  await app.shot('reweighting-dialog');
  await app.button('Reweight', dialog).click();
  await expect(page.getByText('The factor is capped at 1.5 there')).toBeVisible({ timeout: 30_000 });
  await app.button('Show the factors').click();
  await app.shot('reweighting-capped');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('The factor is capped')).toBeHidden();

  await app.button('Add to the weight').click();
  await app.shot('reweighting-question');
  await app.button('Choose a control region…', dialog).click();
  await expect(dialog.getByRole('combobox', { name: 'Learned where' })).toBeVisible();
  // The dialog's own way into the weight asks too.
  await dialog.getByRole('checkbox', { name: 'Takes the factor: ttbar' }).check();
  await app.button('Reweight', dialog).click();
  await app.button('Choose a control region…', dialog).click();
  await app.button('Cancel', dialog).click();
  await app.button('Add to the weight').click();
  await app.button('No, add the factor', dialog).click();
  await expect(page.getByText('The factor is in the weight of ttbar.')).toBeVisible();
  await app.button('Export…').click();
  await app.button('Export as C++ header', page).click();
  await app.type('File name or path', join(app.folder, 'factor.h'));
  await expect(dialog.getByRole('status')).toContainText('factor.h');
  await app.shot('reweighting-export');
  await app.button('Close', dialog).click();
  await app.button('Apply to files…').click();
  await app.choose(join(app.folder, 'reweighter.json'));
  await expect(app.panel('Apply to new files')).toContainText('reweighter.json');

  const report = await openReport(app, (await app.finish('train', { learner: 'fisher' })).id);
  await expect(report.getByRole('table', { name: 'Agreement', exact: true })).toContainText(
    'AUC of a fresh BDT',
  );
});
