import { readFileSync } from 'node:fs';
import { csvParse, least, sum } from 'd3';
import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train, writeToyTable } from './support/models.ts';

/** The rows of the open dialog's plot, and the score that it names. */
async function explanationShown(app) {
  const heading = app.page.getByRole('dialog').getByRole('heading', { name: /^Score / });
  const title = await heading.textContent();
  const rows = csvParse(readFileSync(await app.saveFigure(title, 'CSV'), 'utf8'));
  const margin = sum(rows, (row) => Number(row['Shapley value']));
  expect(Number(title.split(' ')[1])).toBeCloseTo(1 / (1 + Math.exp(-margin)), 3);
  return { rows, score: Number(title.split(' ')[1]) };
}

test('a click on the scores, on a dot or on a row says why that event got its score', async ({
  app,
  page,
}) => {
  const path = writeToyTable(app.folder);
  const events = csvParse(readFileSync(path, 'utf8'));
  await app.open(path);
  await app.step('Train');
  await train(app);
  await app.step('Evaluate');
  const dialog = page.getByRole('dialog');
  const close = () => app.button('Close', dialog).click();

  await app.panel('Scores').getByRole('slider').click();
  await expect(dialog).toBeHidden();
  const scores = app.panel('Scores').locator('.marks > rect').first();
  const { x, y, width } = await scores.boundingBox();
  await page.mouse.click(x + 0.8 * width, y + 20);
  expect((await explanationShown(app)).score).toBeCloseTo(0.8, 1);
  await dialog.getByRole('radio', { name: 'Background' }).check();
  await expect(dialog).toContainText('is background, and among the test events');
  expect(await app.copyCommand(dialog)).toMatch(/study explainEvent .*class=/);
  await close();

  await app.tab('Variables');
  await expect(app.panel('Shapley values')).toContainText(/Exact, on \d+ test events/);
  await page.getByRole('combobox', { name: 'Explained feature' }).selectOption('y');
  const dots = csvParse(readFileSync(await app.saveFigure('Shapley dependence', 'CSV'), 'utf8'));
  // Signal lies at low y.
  const lowest = least(dots, (dot) => Number(dot.y));
  expect(Number(lowest['y, Shapley value'])).toBeGreaterThan(0);
  await app.panel('Shapley dependence').getByRole('figure').click();
  const entry = /Entry (\d+)/.exec(await dialog.getByText(/^Entry/).textContent())[1];
  const own = (await explanationShown(app)).rows.find(({ feature }) => feature === 'y');
  expect(Number(own['Shapley value'])).toBeCloseTo(
    Number(dots.find((dot) => dot.entry === entry)['y, Shapley value']),
    5,
  );
  await close();

  await app.step('Data');
  await app.tab('Rows');
  await page.getByRole('button', { name: 'Explain entry 7 of' }).click();
  const { rows } = await explanationShown(app);
  expect(Number(rows.find(({ feature }) => feature === 'x').input)).toBeCloseTo(Number(events[7].x), 5);
  await close();

  // An event of blinded data gets no score.
  const change = (row) => ({ ...row, label: undefined });
  await app.call('openFiles', {
    paths: [writeToyTable(app.folder, { name: 'data.csv', seed: 2, change })],
    role: 'data',
  });
  await app.type('Go to row', 3001);
  await page.getByRole('button', { name: 'Explain entry 2 of data' }).click();
  await expect(dialog).toContainText('The data are blinded');
  await app.call('edit', { edit: { evaluation: { unblinded: true } } });
  await expect(dialog).toContainText('Entry 2 of data.');
});

test('a rival stands on the leaderboard and the ROC, until it is undone', async ({ app, page }) => {
  const change = (row) => ({ ...row, tagger: row.y - row.x / 4 });
  await app.open(writeToyTable(app.folder, { change }));
  await app.tab('Columns');
  await page.getByRole('combobox', { name: /tagger/ }).selectOption({ label: 'Rival tagger' });
  await app.step('Train');
  await app.button('Train').click();
  await expect(leaderboardRows(app)).toHaveCount(2);
  const [model, rival] = [0, 1].map((row) => leaderboardRows(app).nth(row));
  await expect(model.getByRole('gridcell').nth(5)).toHaveText('4');
  const auc = parseFloat(await rival.getByRole('gridcell').nth(1).textContent());
  const shown = /−([\d.]+)\s+\([\d.]+σ\)/.exec(await rival.textContent())[1];
  expect(Number(shown)).toBeCloseTo((await testAuc(app)) - auc, 2);

  await app.step('Evaluate');
  await expect(app.panel('ROC')).toContainText(/tagger \(0\.7\d\d\)/);
  await expect(app.panel('Performance')).toContainText('tagger: low values mean signal');
  expect(await app.copyCommand(app.panel('Performance'))).toContain('--rival tagger');

  await app.call('edit', { edit: { rivals: [] } });
  await expect(app.panel('ROC')).not.toContainText('tagger');
  await app.call('undo');
  await expect(app.panel('ROC')).toContainText('tagger');
  await expect(page.locator('[data-stale=true]')).toHaveCount(0);
});
