import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range } from 'd3';
import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train, writeToyTable } from './support/models.ts';

/** Holds each edit back, as a busy engine would. */
function slowEdits(page) {
  return page.route('**/api/edit', async (route) => {
    await new Promise((resolve) => setTimeout(resolve, 300));
    await route.continue();
  });
}

test('quick edits add up, and a click on Train waits for the one still being typed', async ({
  app,
  page,
}) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await slowEdits(page);
  await app.type('Depth', 2);
  await app.type('Patience', 0);
  await page.getByRole('textbox', { name: 'Trees' }).fill('7');
  await train(app);
  await expect(app.panel('Boosted decision trees')).toContainText('Depth2Patience0Trees7');
  await expect(leaderboardRows(app)).not.toContainText('stale');
});

test('a tab opens at its top, however far the last was scrolled', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder, { rows: 600 }));
  await app.finish('train', { learner: 'fisher' });
  await page.setViewportSize({ width: 1280, height: 480 });
  await app.step('Evaluate');
  await app.panel('Performance').scrollIntoViewIfNeeded();
  await app.tab('Cut');
  await expect(app.panel('Efficiencies').getByRole('heading')).toBeInViewport();
});

test('every view copes with one feature and no test events', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder, { rows: 60 }));
  await app.call('edit', { edit: { split: { kind: 'fraction', test: 0 }, chosen: ['x'] } });
  await app.step('Train');
  await train(app);
  await expect(page.getByText('which flatters it')).toBeVisible();
  await app.step('Evaluate');
  await page.getByRole('checkbox', { name: 'Plot the raw decision score' }).check();
  const plots = {
    Overview: 'ROC',
    Cut: 'Significance',
    Validation: 'Calibration',
    Variables: 'Partial dependence',
    Inside: 'nodes',
  };
  for (const [tab, name] of Object.entries(plots)) {
    await app.tab(tab);
    await expect(page.getByRole('figure', { name })).toBeVisible();
    await expect(page.getByRole('alert')).toHaveCount(0);
    expect(await page.getByRole('main').innerHTML()).not.toMatch(/NaN|undefined|Infinity/);
    await app.shot(`tiny-${tab.toLowerCase()}`);
  }
});

test('a saved model joins the leaderboard, and its ID lists replace no stranger', async ({ app, page }) => {
  const toy = writeToyTable(app.folder);
  await app.open(toy);
  await app.step('Train');
  await train(app);
  const auc = await testAuc(app);
  await app.step('Export');
  await app.button('Save model…').click();
  await app.choose('mine.json');
  await expect(page.getByText('Saved as')).toBeVisible();

  await app.step('Train');
  await app.button('Add a model file…').click();
  await app.choose('mine.json');
  await expect(app.panel('mine.json')).toBeVisible();
  expect(await testAuc(app)).toBe(auc);

  await app.step('Export');
  await app.button('Choose files…').click();
  await app.choose(toy);
  await page.getByRole('combobox', { name: 'ID column' }).selectOption({ label: 'mass' });
  writeFileSync(join(app.folder, 'old.signal.txt'), 'precious');
  await app.button('Write scores…').click();
  await app.choose('old.csv');
  await expect(page.getByRole('alert')).toContainText('old.signal.txt already exists');
  await app.button('Write scores…').click();
  await app.choose('new.csv');
  await expect(page.getByText(/^Wrote /)).toHaveCount(3);
  const lines = (name) => readFileSync(join(app.folder, name), 'utf8').trim().split('\n');
  expect(lines('new.signal.txt').length + lines('new.background.txt').length).toBe(3000);
  expect(lines('old.signal.txt')).toEqual(['precious']);

  await app.tab('ROOT friend tree');
  await app.button('Write scores…').click();
  await app.button('Save', page.getByRole('dialog')).click();
  await expect(page.getByText(/^Wrote .*toy-scores\.root$/)).toBeVisible();
  expect(readFileSync(join(app.folder, 'toy-scores.root'), 'latin1')).toMatch(/^root/);
});

test('the chosen theme outlasts a reload, and so does the work', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  await app.button('Dark theme', page).click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(18, 20, 24)');
  await app.step('Train');
  await expect(leaderboardRows(app)).toHaveCount(1);
});

test('a column of another name must be mapped before scores are written', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.finish('train', { learner: 'fisher' });
  await app.step('Export');
  await app.button('Choose files…').click();
  const change = ({ mass, ...row }) => ({ ...row, mass2: mass });
  await app.choose(writeToyTable(app.folder, { name: 'new.csv', change }));
  await expect(page.getByText('These files lack 1 column')).toBeVisible();
  await expect(app.button('Write scores…')).toBeDisabled();
  await app.button('Use the nearest names').click();
  await app.button('Write scores…').click();
  await app.choose('scores.csv');
  await expect(page.getByText('Scored 3,000 of 3,000 rows')).toBeVisible();
});

test('any of hundreds of features can be chosen from a list', async ({ app, page }) => {
  const copies = ({ x, y, label }) => ({
    ...Object.fromEntries(range(350).map((at) => [`f${at}`, x + at * y])),
    label,
  });
  await app.open(writeToyTable(app.folder, { rows: 200, change: copies }));
  await app.finish('train', { learner: 'tree' });
  await app.step('Evaluate');
  await app.tab('Variables');
  await expect(page.getByRole('figure', { name: 'Partial dependence' })).toContainText('f0');
  const list = page.getByRole('combobox', { name: 'Feature', exact: true });
  await list.press('End');
  await expect(page.getByRole('figure', { name: 'Partial dependence' })).toContainText('f349');
  await expect(page.getByRole('combobox', { name: 'Horizontal feature' }).locator(':checked')).toHaveText(
    'f349',
  );
});
