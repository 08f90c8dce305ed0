import { expect, test } from './support/app.ts';
import { leaderboardRows, writeToyTable } from './support/models.ts';

test('a stack, and its retraining, can be cross-validated and refitted', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  for (const learner of ['fisher', 'tree'])
    await app.call('startRun', { kind: 'train', options: { learner } });
  await expect(leaderboardRows(app)).toHaveCount(2);
  for (const row of [0, 1]) await leaderboardRows(app).nth(row).getByRole('checkbox').check();
  await app.button('Stack').click();
  await app.button('Retrain on all', app.panel('Stack')).click();
  await expect(app.panel('Stack, on all events')).toContainText('earlier estimate');

  await app.step('Evaluate');
  await app.tab('Validation');
  for (const name of ['Cross-validation', 'Learning curve']) {
    await app.button('Run', app.panel(name)).click();
    await expect(page.getByRole('figure', { name })).toBeVisible();
  }
  await expect(app.panel('Cross-validation')).toContainText(/AUC 0\.9\d+ ± /);
  await app.shot('stack-validation');
  await app.tab('Variables');
  await app.button('Measure importances').click();
  await expect(app.panel('Importances')).toContainText('mass');
  await expect(page.getByRole('alert')).toHaveCount(0);
});
