import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomLcg, randomNormal, range } from 'd3';
import { writeRootFile } from '../../src-main/io/root/write/index.ts';
import { expect, test } from './support/app.ts';
import { leaderboardRows, train, writeToyTable } from './support/models.ts';

/** `hits` is a list, so opening the file does not read it. */
async function writeTree(folder) {
  const rows = 1000;
  const normal = randomNormal.source(randomLcg(1))();
  const numbers = (make) => Float32Array.from(range(rows), make);
  const columns = ['x', 'y', 'label', 'hits'].map((name) => ({
    name,
    type: 'float32',
    list: name === 'hits',
  }));
  const values = [
    { values: numbers((row) => normal() + (row % 2)) },
    { values: numbers(() => normal()) },
    { values: numbers((row) => row % 2) },
    { values: numbers((row) => row % 7), offsets: Uint32Array.from(range(rows + 1)) },
  ];
  const path = join(folder, 'events.root');
  await writeRootFile(path, [{ name: 'events', columns, batches: [{ rows, columns: values }] }]);
  return path;
}

function damageBasket(path, branch) {
  const bytes = readFileSync(path);
  const key = bytes.indexOf(`TBasket${String.fromCharCode(branch.length)}${branch}`);
  expect(key).toBeGreaterThan(0);
  writeFileSync(path, bytes.fill(0xff, key + 36, key + 90));
}

const failing = (page, name) =>
  page.route(`**/api/${name}`, (route) =>
    route.fulfill({ status: 400, json: { cause: 'input', message: `No ${name} today.` } }),
  );

test('a damaged basket costs only its own column, and is asked for once', async ({ app, page }) => {
  const path = await writeTree(app.folder);
  damageBasket(path, 'hits');
  await app.open(path);
  let requests = 0;
  page.on('request', (request) => (requests += Number(request.url().endsWith('/columnStatistics'))));
  await app.tab('Columns');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('hits: ');
  await expect(app.panel('Columns').getByRole('row', { name: /^label/ })).toContainText('0 to 1');
  await app.shot('damaged-columns');
  await page.waitForTimeout(500);
  const settled = requests;
  await page.waitForTimeout(1000);
  expect(requests).toBe(settled);
});

test('rows show the columns that were read when the original has gone', async ({ app, page }) => {
  const path = await writeTree(app.folder);
  await app.open(path);
  await expect(page.getByRole('contentinfo')).toContainText('finding');
  rmSync(path);
  await app.tab('Rows');
  await expect(app.panel('Rows').getByRole('alert')).toContainText('"hits" was never read');
  await expect(app.panel('Rows').getByRole('row')).toHaveCount(51);
  await app.shot('unread-rows');
});

test('checks that failed are not said to have found nothing', async ({ app, page }) => {
  await failing(page, 'dataFindings');
  await app.open(writeToyTable(app.folder));
  await expect(page.getByRole('contentinfo').getByRole('alert')).toHaveText('Checks did not run');
});

test('a failure that no view shows becomes a notice', async ({ app, page }) => {
  await failing(page, 'trainingEstimates');
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await expect(page.getByRole('alert')).toHaveText('No trainingEstimates today.');
});

test('a result that could not be fetched says so, and can be fetched again', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await failing(page, 'runResult');
  await app.step('Features');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('No runResult today.');
  await page.unrouteAll();
  await app.button('Try again').click();
  await expect(app.panel('Ranking').last()).toBeVisible();
});

test("a tree's regions are drawn over the scaled values that it cuts on", async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.call('edit', { edit: { settings: { bdt: { trees: 5, scaling: 'standardise' } } } });
  await app.step('Train');
  await train(app);
  await app.step('Evaluate');
  await app.tab('Inside the model');
  await expect(app.panel("This tree's regions")).toContainText('mass (standardised)');
  await expect(page.getByRole('alert')).toHaveCount(0);
  await app.shot('scaled-regions');
});

test('a double click on Recover recovers once', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  await app.restart();
  await app.button('Recover').dblclick();
  await expect(leaderboardRows(app)).toHaveCount(1);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('two orders to recover the same work both succeed', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.restart();
  const [{ id }] = (await app.call('earlierSessions')).unsaved;
  await Promise.all([app.call('recoverUnsaved', { id }), app.call('recoverUnsaved', { id })]);
  await expect(page.getByRole('contentinfo')).toContainText('1,511 signal');
});

test('a review that never ran, as choosing the cut was cancelled, does not read as passed', async ({
  app,
  page,
}) => {
  app.expectedErrors = /status of 400/;
  await app.open(writeToyTable(app.folder));
  await page.route('**/api/chosenCut', (route) =>
    route.fulfill({ status: 400, json: { cause: 'cancelled', message: 'Cancelled.' } }),
  );
  await app.step('Train');
  await train(app);
  await page.getByRole('button', { name: 'Checks did not run' }).click();
  await page.unrouteAll();
  await page.getByRole('dialog').getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByRole('dialog')).toContainText('Passed:');
});
