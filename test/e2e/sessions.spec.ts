import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train, writeToyTable } from './support/models.ts';

async function fromMenu({ page }, name) {
  await page.getByRole('navigation').getByRole('button', { name: 'File' }).click();
  await page.getByRole('menuitem', { name }).click();
}

const answer = (app, choice) => app.button(choice, app.page.getByRole('dialog')).click();

async function trainAndSave(app) {
  const toy = writeToyTable(app.folder);
  await app.open(toy);
  await app.step('Train');
  await train(app);
  await expect(app.page).toHaveTitle('• Untitled – Separatrix');
  await app.page.keyboard.press('ControlOrMeta+s');
  await app.choose('mine');
  await expect(app.page).toHaveTitle('mine.separatrix – Separatrix');
  return toy;
}

test('a session reopens where it was left, without its original file, which can be located', async ({
  app,
  page,
}) => {
  const toy = await trainAndSave(app);
  const auc = await testAuc(app);
  await fromMenu(app, 'New session');
  await expect(app.panel('Recent sessions')).toContainText('mine.separatrix');
  await app.shot('start-recent');

  mkdirSync(join(app.folder, 'moved'));
  renameSync(toy, join(app.folder, 'moved/toy.csv'));
  await app.panel('Recent sessions').getByRole('button').click();
  await expect(leaderboardRows(app)).toHaveCount(1);
  expect(await testAuc(app)).toBe(auc);

  const note = page.getByRole('complementary', { name: 'Original files' });
  await expect(note).toContainText('Not found: toy.csv');
  await app.shot('session-missing');
  await app.button('Locate…', note).click();
  await app.choose(join(app.folder, 'moved/toy.csv'));
  await expect(note).toBeHidden();
});

test('nothing is replaced or overwritten without a question', async ({ app, page }) => {
  await trainAndSave(app);
  const path = join(app.folder, 'mine.separatrix');
  await app.type('Depth', 3);
  await fromMenu(app, 'New session');
  await app.shot('session-unsaved');
  await answer(app, 'Cancel');
  await expect(leaderboardRows(app)).toHaveCount(1);

  writeFileSync(path, "a colleague's work");
  await fromMenu(app, 'New session');
  await answer(app, 'Save');
  await expect(page.getByRole('dialog')).toContainText('Overwrite the file?');
  expect(readFileSync(path, 'utf8')).toBe("a colleague's work");
  await answer(app, 'Overwrite');

  await app.panel('Recent sessions').getByRole('button').click();
  await expect(page.getByRole('textbox', { name: 'Depth' })).toHaveValue('3');
  await fromMenu(app, 'Save the analysis');
  await app.choose('choices.json');
  await expect.poll(() => existsSync(join(app.folder, 'choices.json'))).toBe(true);
});

test('a changed original is offered for reloading', async ({ app, page }) => {
  const toy = await trainAndSave(app);
  await expect(page.getByRole('contentinfo')).toContainText('1,511 signal');
  appendFileSync(toy, '\n1,2,3,4,1\n');
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await app.button('Reload', page).click();
  await expect(page.getByRole('contentinfo')).toContainText('1,512 signal');
  await expect(leaderboardRows(app)).toContainText('stale');
});

test('work that was never saved is offered by the next start', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  const auc = await testAuc(app);
  await app.restart();
  await expect(page.getByText(/^Unsaved: /)).toBeVisible();
  await app.shot('start-unsaved');
  await app.button('Recover').click();
  await expect(leaderboardRows(app)).toHaveCount(1);
  expect(await testAuc(app)).toBe(auc);
});

test('the tabs of Data and Features are saved with the session', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.tab('Cut flow');
  await app.step('Features');
  await app.tab('Correlations');
  await expect(app.panel('Correlation matrix')).toBeVisible();
  await app.call('saveSession', { path: 'tabs.separatrix' });
  await app.restart();
  await app.panel('Recent sessions').getByRole('button').click();
  await expect(app.panel('Correlation matrix')).toBeVisible();
  await app.step('Data');
  await expect(page.getByRole('table', { name: 'Cut flow' })).toBeVisible();
});

test('a dropped session opens as an untitled copy, so that saving it asks where', async ({ app, page }) => {
  await trainAndSave(app);
  const auc = await testAuc(app);
  await fromMenu(app, 'New session');
  await expect(app.button('Open files')).toBeVisible();
  await app.drop(join(app.folder, 'mine.separatrix'));
  await expect(leaderboardRows(app)).toHaveCount(1);
  expect(await testAuc(app)).toBe(auc);
  await page.keyboard.press('ControlOrMeta+s');
  await app.choose('copy');
  await expect(page).toHaveTitle('copy.separatrix – Separatrix');
});
