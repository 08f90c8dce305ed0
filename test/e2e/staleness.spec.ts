import { expect, test } from './support/app.ts';
import { leaderboardRows, train, writeToyTable } from './support/models.ts';

const CUT = { cuts: [{ expression: 'x > 0', enabled: true }] };
const stale = (page) => page.locator('[data-run][data-stale="true"]');
const fresh = (page) => page.locator('[data-run][data-stale="false"]');

test('ranks from before a cut are shown only dimmed, and nothing picks by them', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Features');
  const keepBest = page.getByRole('textbox', { name: 'Keep only this many of the best ranked' });
  await expect(keepBest).toBeEnabled();
  await fresh(page).getByRole('row').nth(1).click();
  await expect(app.panel('Highlighted')).toContainText('rank 1');

  // As if the new ranking had been cancelled.
  await page.route('**/api/startRun', (route) =>
    route.fulfill({ status: 400, json: { cause: 'cancelled', message: 'Cancelled.' } }),
  );
  await app.call('edit', { edit: CUT });
  await expect(stale(page)).toHaveCount(1);
  await expect(keepBest).toBeDisabled();
  await expect(app.panel('Highlighted')).not.toContainText('rank 1');
  await app.shot('stale-ranking');

  await expect(app.button('Re-run')).toBeVisible();
  await page.unrouteAll();
  await app.button('Re-run').click();
  await expect(keepBest).toBeEnabled();
  await expect(stale(page)).toHaveCount(0);
});

test("a stale selector's choice cannot be applied", async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.finish('select', { selector: 'auto' });
  await app.step('Features');
  await app.tab('Selectors');
  const apply = page.getByRole('button', { name: /^Untick the other/ });
  await expect(apply).toBeEnabled();
  await app.call('edit', { edit: CUT });
  await expect(stale(page)).toHaveCount(1);
  await expect(apply).toBeDisabled();
});

test("Re-run keeps a model's own settings, and leaves the form's alone", async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await app.type('Depth', 2);
  await train(app);
  await app.type('Depth', 8);
  await app.call('edit', { edit: CUT });
  await expect(stale(page)).toHaveCount(1);
  await app.shot('stale-model');
  await app.button('Re-run').click();
  await expect(leaderboardRows(app)).toHaveCount(2);
  const id = await fresh(page).getAttribute('data-run');
  expect((await app.call('runResult', { id })).settings.depth).toBe(2);
  await expect(page.getByRole('textbox', { name: 'Depth' })).toHaveValue('8');
});

test("Re-run on a stale model's importances trains it again and measures them", async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  const model = await app.finish('train', { learner: 'bdt' });
  const { id } = await app.finish('importance', { model: model.id });
  await app.step('Features');
  await app.tab('Importance');
  await app.call('edit', { edit: CUT });
  await expect(stale(page)).toHaveAttribute('data-run', id);
  await app.button('Re-run').click();
  await expect(fresh(page)).toContainText('Importances');
  await expect(fresh(page)).not.toHaveAttribute('data-run', id);
});

test('no other model is shown or studied while the chosen one is loading', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app, 'Fisher discriminant');
  await train(app, 'Decision tree');
  await app.step('Evaluate');
  await app.tab('Variables');
  await expect(app.panel('Partial dependence')).toContainText('Decision tree');
  const runs = async () => (await app.call('edit', { edit: {} })).runs;
  const [other, chosen] = (await runs()).filter(({ kind }) => kind === 'train');

  await page.route('**/api/runResult', async (route) => {
    if (route.request().postDataJSON().id === chosen.id) await page.waitForTimeout(1500);
    await route.continue();
  });
  await page.reload();
  await expect(app.panel('Partial dependence')).toContainText('Decision tree');
  expect(
    (await runs()).filter(({ kind, options }) => kind === 'dependence' && options.model === other.id),
  ).toEqual([]);
});

test('a count typed before the last one is on show does not undo it', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await page.getByRole('combobox', { name: 'Split' }).selectOption('By counts');
  await expect(page.getByRole('textbox', { name: 'Signal to train on' })).toBeVisible();
  await page.route('**/api/edit', (route) => page.waitForTimeout(500).then(() => route.continue()));
  await app.type('Signal to train on', 60);
  await app.type('Background to train on', 50);
  const sets = page.getByRole('table', { name: 'Events in each set' }).getByRole('cell');
  await expect(sets).toHaveText(['60', /\d/, '50', /\d/]);
});

test('a proposed cut that arrives while another is being typed does not replace it', async ({
  app,
  page,
}) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  let answer;
  const typed = new Promise((resolve) => (answer = resolve));
  await page.route('**/api/chosenCut', (route) => typed.then(() => route.continue()));
  await app.step('Evaluate');
  await app.tab('Cut');
  await page.getByRole('combobox', { name: 'How the cut is chosen' }).selectOption('By signal efficiency');
  const field = page.getByRole('textbox', { name: 'Score at least' });
  await field.fill('0.123');
  await expect(page.getByText('Choosing the cut…').first()).toBeVisible();
  answer();
  await expect(page.getByText('Choosing the cut…')).toHaveCount(0);
  await expect(field).toHaveValue('0.123');
});
