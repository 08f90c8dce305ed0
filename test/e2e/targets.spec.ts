import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeEnergies, writeFlavours } from '../support/target-toys.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { enter } from './support/exploring.ts';
import { leaderboardRows, train, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test.skip(process.platform === 'win32', 'Commands are quoted for a POSIX shell.');

const dialogButton = (app, name) => app.button(name, app.page.getByRole('dialog', { name: 'What to learn' }));
const figure = (page, name) => page.getByRole('figure', { name, exact: true });

async function expectTabs(app, name, panels) {
  for (const [tab, panel] of Object.entries(panels)) {
    await app.tab(new RegExp(`^${tab}`));
    await expect(app.panel(panel).first()).toBeVisible();
    await app.settled();
    await expect(app.page.getByRole('alert')).toHaveCount(0);
    await app.shot(`${name}-${tab}`);
  }
}

async function expectReport(app, figures) {
  const path = join(app.folder, 'report.html');
  const { id } = await app.finish('train');
  await app.call('writeReport', { id, path });
  const report = await app.page.context().newPage();
  await report.goto(pathToFileURL(path).href);
  for (const name of figures) await expect(figure(report, name).first()).toBeVisible();
  await expect(report.getByRole('alert')).toHaveCount(0);
}

test.beforeEach(({ page }) => page.context().grantPermissions(['clipboard-read', 'clipboard-write']));

test('several classes are the samples, where a label splits only one of them', async ({ app, page }) => {
  const paths = ['signal', 'ttbar', 'fakes'].map((name, seed) =>
    writeToyTable(app.folder, { name: `${name}.csv`, rows: 200, seed: (seed + 1) / 10 }),
  );
  await app.call('openFiles', { paths: [paths[0]], role: 'signal' });
  await app.call('openFiles', { paths: paths.slice(1), role: 'background' });
  await app.call('setLabel', { column: 'label', sample: 'fakes' });
  await app.button('Add samples').click();
  await page.getByRole('menuitem', { name: 'Several classes' }).click();
  await dialogButton(app, 'Learn this').click();
  await expect(app.button('Change what is learned')).toHaveText('3 classes');
});

test('several classes go from a label to a weighted discriminant, a copied command and a report', async ({
  app,
  page,
}) => {
  await app.open(writeFlavours(app.folder, { rows: 2400 }));
  await app.button('Predict a value…').click();
  await app.tab('Several classes');
  await dialogButton(app, 'Column to learn: Choose').click();
  await app.button('flavour', page).click();
  await app.shot('classes-dialog');
  await dialogButton(app, 'Learn this').click();
  await expect(page.getByRole('table', { name: 'Events in each set' }).getByRole('row')).toHaveText([
    /Train/,
    /b/,
    /c/,
    /light/,
  ]);
  await app.shot('classes-data');

  await app.step('Features');
  await expect(page.getByText('light against the rest').first()).toBeVisible();
  await app.shot('classes-features');
  await app.step('Train');
  await train(app);
  await expect(app.panel('Leaderboard')).toContainText('Test Log-loss');
  await app.shot('classes-train');

  await app.step('Evaluate');
  await expectTabs(app, 'classes', {
    Discriminant: 'ROC',
    Cut: 'Significance',
    Fit: 'Bins',
    Validation: 'Calibration',
    Variables: 'Efficiency',
    Review: 'Findings',
    Classes: 'Class scores',
  });
  await expectAccessible(page, 'Classes');
  await page.getByRole('combobox', { name: 'Class of the curves' }).selectOption({ label: 'c' });
  await expect(figure(page, 'ROC curves')).toContainText('light: AUC 0.9');

  await app.type('Weight of light', 0);
  await expect(page.getByRole('textbox', { name: 'Weight of c' })).toHaveAttribute('placeholder', '1');
  await app.shot('classes-weighted');
  const { result } = await app.finish('train');
  await app.step('Train');
  const copied = shell(app, await app.copyCommand());
  expect([copied.test.logLoss, copied.discriminant]).toEqual([
    result.test.classes.logLoss.value,
    result.discriminant,
  ]);
  await expectReport(app, ['Confusion matrix', 'ROC curves', 'ROC']);
});

test('a regression goes from a formula to its response, survives a reopening, and gives way to two classes', async ({
  app,
  page,
}) => {
  await app.open(writeEnergies(app.folder, { rows: 3000, change: (row, at) => ({ ...row, odd: at % 2 }) }));
  await app.button('Predict a value…').click();
  await enter(app, 'Formula to learn', 'energy / measured');
  await dialogButton(app, 'Learn this').click();
  await expect(app.button('Change what is learned')).toHaveText('energy / measured');
  await expect(page.getByRole('main')).not.toContainText(/signal|background/i);
  await app.shot('values-data');
  await app.tab('Findings');
  await expect(app.button('Use measured')).toBeVisible();
  await expect(app.button('Use anyway')).toHaveCount(0);
  await app.step('Features');
  await expect(page.getByText(/^target above/).first()).toBeVisible();
  await app.shot('values-features');

  await app.step('Train');
  await page.getByRole('combobox', { name: 'Loss' }).selectOption({ label: 'quantile' });
  await train(app);
  await app.shot('values-train');
  const { result } = await app.finish('train');
  expect(shell(app, await app.copyCommand()).test.rmse).toBe(result.test.rmse.value);

  await app.step('Evaluate');
  await expect(page.getByRole('radio', { name: 'Cut' })).toHaveCount(0);
  await expectTabs(app, 'values', {
    Overview: 'Coverage',
    Validation: 'Training curve',
    Variables: 'Partial dependence',
    Review: 'Findings',
    Response: 'Resolution',
  });
  await page.getByRole('combobox', { name: 'Against' }).selectOption({ label: 'eta' });
  await expect(figure(page, 'Response')).toContainText('eta');
  await expectAccessible(page, 'Response');
  await app.shot('values-eta');
  await app.tab('Overview');
  await app.tab('Out of fold');
  await app.button('Cross-validate').click();
  await expect(app.panel('Performance')).toContainText('out-of-fold');
  await app.step('Export');
  await expect(app.panel('Save the model')).toContainText('Test RMSE');
  await app.shot('values-export');

  const path = join(app.folder, 'kept.separatrix');
  await app.call('saveSession', { path });
  await app.call('openSession', { path });
  await app.call('setTarget', { kind: 'binary' });
  await app.call('setLabel', { column: 'odd' });
  await app.step('Train');
  await train(app);
  await expect(app.panel('Leaderboard')).toContainText('Test AUC');
  await expect(leaderboardRows(app).last().getByRole('gridcell').nth(1)).toHaveText('–');

  await app.call('undo');
  await app.call('undo');
  await expectReport(app, ['Prediction against truth', 'Resolution']);
});
