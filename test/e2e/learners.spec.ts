import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train, writeToyTable } from './support/models.ts';

test.beforeEach(async ({ app }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
});

async function lookInside(app) {
  await app.step('Evaluate');
  await app.tab('Inside the model');
}

test('Train all fills one leaderboard, whose models can be stacked and retrained', async ({ app, page }) => {
  const { length: count } = await app.call('learners');
  await app.button('Train all…').click();
  await app.shot('train-all');
  await app.button(`Train ${count} models`).click();
  await expect(leaderboardRows(app)).toHaveCount(count);
  await expect(page.getByRole('alert')).toHaveCount(0);
  await app.shot('leaderboard');

  for (const row of [0, 1]) await leaderboardRows(app).nth(row).getByRole('checkbox').check();
  await app.button('Stack').click();
  await expect(app.panel('Stack')).toContainText('AUC on the test events');
  const estimate = await testAuc(app);
  expect(estimate).toBeGreaterThan(0.9);

  await app.button('Retrain on all').click();
  await expect(app.panel('Stack, on all events')).toContainText('earlier estimate');
  expect(await testAuc(app)).toBe(estimate);
  await lookInside(app);
  await expect(app.panel('Members').getByRole('row')).toHaveCount(3);
});

test('a setting out of range is refused with its range, and an edit can be undone', async ({ app, page }) => {
  const depth = page.getByRole('textbox', { name: 'Depth' });
  await app.type('Depth', 500);
  await expect(page.getByRole('alert')).toContainText(/a whole number from \d+ to \d+/);
  await app.type('Depth', 2);
  await expect(page.getByRole('alert')).toBeHidden();
  await train(app);

  await app.type('Depth', 3);
  await expect(leaderboardRows(app)).toContainText('stale');
  await depth.blur();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(depth).toHaveValue('2');
  await expect(leaderboardRows(app)).not.toContainText('stale');
});

test('copied straight cuts keep the share of signal that they promise', async ({ app }) => {
  await train(app, 'Straight cuts');
  await lookInside(app);
  await app.button('Copy the cuts').click();
  const expression = await app.copied();
  await app.shot('inside-cuts');
  const before = await app.call('overview');
  await app.call('edit', { edit: { cuts: [{ expression, enabled: true }] } });
  const after = await app.call('overview');
  expect(after.train.signal.rows / before.train.signal.rows).toBeCloseTo(0.5, 1);
  expect(after.train.background.rows / before.train.background.rows).toBeLessThan(0.1);
});

test('a linear model shows coefficients, and a filter what it removed', async ({ app, page }) => {
  await app.call('edit', { edit: { settings: { fisher: { filter: 'majority' } } } });
  await train(app, 'Fisher discriminant');
  await lookInside(app);
  const rows = page.getByRole('grid', { name: 'Coefficients' }).getByRole('rowgroup').getByRole('row');
  await expect(rows.first().getByRole('gridcell').first()).toHaveText('x');
  await expect(rows.last().getByRole('gridcell').first()).toHaveText('noise');
  await expect(
    app.panel('Removed as mislabelled').getByRole('rowgroup').getByRole('row').first(),
  ).toContainText('toy');
  await app.shot('inside-coefficients');
});

test('any tree of an ensemble is drawn with its yields, and can be walked down', async ({ app, page }) => {
  await train(app);
  await lookInside(app);
  const tree = app.panel('Tree');
  await expect(tree.getByRole('figure').getByRole('button').first()).toContainText(/mass.*S .*B .*Purity/s);
  await expect(page.getByRole('figure', { name: "This tree's regions" })).toBeVisible();
  await app.shot('inside-tree');

  const first = await tree.getByRole('figure').textContent();
  await tree.getByRole('figure').getByRole('button', { disabled: false }).first().press('Enter');
  await expect(tree.getByRole('figure')).not.toHaveText(first);
  await app.button('Back up').click();
  await expect(tree.getByRole('figure')).toHaveText(first);
  await app.type('Tree number', 20);
  await expect(tree.getByRole('figure')).not.toHaveText(first);
});

test('tuning shows its trials, resumes after a stop, and trains the winner', async ({ app, page }) => {
  await app.tab('Tuning');
  await app.shot('tuning-empty');
  await app.tab('Random');
  await app.type('Trials', 24);
  await app.type('Values of Depth', '1, 2, 3');
  await app.button('Start tuning').click();
  const trials = page.getByRole('grid', { name: 'Trials' });
  await expect(trials).toBeVisible();
  await app.button('Cancel', page.getByRole('contentinfo')).click();
  await app.button('Resume').click();
  await expect(trials).toHaveAttribute('aria-rowcount', '25');
  await app.shot('tuning');

  await app.button('Train with the best').click();
  await expect(leaderboardRows(app)).toHaveCount(1);
  await expect(page.getByRole('textbox', { name: 'Depth' })).toHaveValue(/^[123]$/);
});

test('Auto shows its best so far, stops with that model, and offers a single BDT', async ({ app }) => {
  await app.tab('Automatic');
  await app.type('Time budget in seconds', 3600);
  await app.button('Auto').click();
  await expect(app.panel('Best so far')).toContainText(/AUC 0\.9\d+ after ([5-9]|\d\d+) models/, {
    timeout: 60_000,
  });
  await app.shot('auto-running');
  await app.button('Stop and keep the best').click();
  await expect(app.button('Evaluate the model')).toBeVisible();
  const account = app.panel('Automatic analysis');
  await expect(account.getByRole('listitem')).toHaveCount(4);
  await expect(account).toContainText('Stopped after');
  await app.shot('auto');
  await app.button('Train the single BDT').click();
  await expect(leaderboardRows(app)).toHaveCount(2);
  expect(await testAuc(app)).toBeGreaterThan(0.9);
  await app.tab('Automatic');
  await app.button('Evaluate the model').click();
  await expect(app.panel('ROC')).toBeVisible();
});
