// The start page, the last three steps and the window's dialogs. The other steps' tests, and the report's, check their own.
import { rmSync } from 'node:fs';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { leaderboardRows, train, writeToyTable } from './support/models.ts';

async function check(app, name, shown) {
  await expect(shown.first()).toBeVisible();
  await expectAccessible(app.page, name);
  await app.shot(name);
}

async function checkDialog(app, name, opener, role = 'dialog') {
  await opener.click();
  await check(app, name, app.page.getByRole(role));
  await app.page.keyboard.press('Escape');
  await expect(opener).toBeFocused();
}

test('the start page and the frame are accessible', async ({ app, page }) => {
  await check(app, 'start', app.button('Open files'));
  const toy = writeToyTable(app.folder);
  await checkDialog(app, 'file-chooser', app.button('Open files'));
  await checkDialog(app, 'help', app.button('Help (F1)', page));
  await checkDialog(app, 'file-menu', app.button('File', page), 'menu');
  await app.step('Export');
  await check(app, 'export-empty', page.getByText('No model yet'));

  await app.step('Data');
  await app.open(toy);
  await app.step('Evaluate');
  await checkDialog(app, 'findings', app.button('No open findings', page));
  rmSync(toy);
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await app.button('File', page).click();
  await page.getByRole('menuitem', { name: 'New session' }).click();
  await check(app, 'question', page.getByText('Not found: toy.csv'));
  await page.keyboard.press('Escape');

  await app.restart();
  await check(app, 'start-unsaved', app.button('Recover'));
});

test('the Train step is accessible', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await app.type('Depth', 'deep');
  await check(app, 'train-empty', page.getByRole('alert'));
  await app.type('Depth', 3);
  await train(app);
  await checkDialog(app, 'train-all', app.button('Train all…'));
  await app.type('Trees', 30);
  await train(app);
  await leaderboardRows(app).filter({ hasText: 'stale' }).click();
  await check(app, 'train-models', app.panel('Training curve'));

  await app.tab('Tuning');
  await app.type('Trials', 6);
  await app.button('Start tuning').click();
  await expect(app.button('Train with the best')).toBeEnabled();
  await check(app, 'train-tuning', app.panel('Trials'));
  await app.tab('Automatic');
  await app.type('Time budget in seconds', 2);
  await app.button('Start').click();
  await expect(app.button('Evaluate the model')).toBeVisible({ timeout: 90_000 });
  await check(app, 'train-auto', app.button('Evaluate the model'));
});

test('the Evaluate and Export steps are accessible', async ({ app, page }) => {
  const toy = writeToyTable(app.folder);
  await app.open(toy);
  const observed = writeToyTable(app.folder, {
    name: 'data.csv',
    seed: 2,
    change: ({ x, y, noise, mass }) => ({ x, y: y + 0.7, noise, mass }),
  });
  await app.call('openFiles', { paths: [observed], role: 'data' });
  await app.call('edit', {
    edit: { features: ['x', 'y', 'noise'], spectators: ['mass'], settings: { bdt: { trees: 30 } } },
  });
  for (const learner of ['cuts', 'fisher']) await app.finish('train', { learner });
  const { id: model } = await app.finish('train');
  for (const kind of ['crossValidate', 'learningCurve', 'importance']) await app.finish(kind, { model });

  await app.step('Evaluate');
  for (const [tab, panel] of [
    ['Overview', 'ROC'],
    ['Cut', 'Yields'],
    ['Validation', 'Calibration'],
    ['Variables', 'Importances'],
    ['Review', 'Data and simulation'],
    ['Inside', "This tree's regions"],
  ]) {
    await app.tab(tab);
    await app.settled();
    await check(app, `evaluate-${tab.toLowerCase()}`, app.panel(panel));
  }
  for (const [title, panel] of [
    ['Fisher', 'Coefficients'],
    ['Straight', 'Working points'],
    ['Boosted', 'Tree'],
  ]) {
    await app.panel('Models').getByRole('button', { name: title }).click();
    await check(app, `evaluate-${title.toLowerCase()}`, app.panel(panel));
  }
  await app.tab('Overview');

  await app.call('edit', { edit: { chosen: ['x', 'y'] } });
  await check(app, 'evaluate-stale', app.button('Re-run'));
  await app.button('Re-run').click();
  await expect(page.getByText('The analysis has changed')).toBeHidden();

  await app.step('Export');
  await app.button('Export as XGBoost JSON').click();
  await app.choose('toy.json');
  await check(app, 'export-format', app.button('Copy snippet'));
  await app.button('Choose files…').click();
  await app.choose(
    writeToyTable(app.folder, { name: 'new.csv', change: ({ x, ...row }) => ({ u: x, ...row }) }),
  );

  await check(app, 'export-apply', page.getByText('These files lack'));
});
