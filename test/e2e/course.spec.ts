import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train } from './support/models.ts';

test.skip(!hasRealData, 'The public data sets are absent.');

test('three variables in four files keep more signal than the lecture did', async ({ app, page }) => {
  const names = ['signal_train', 'signal_test', 'background_train', 'background_test'];
  await app.drop(...names.map((name) => realFile(`course/BDT_${name}.txt`)));
  await expect(page.getByRole('contentinfo')).toContainText('6,000 signal · 6,000 background · 3 features');
  await app.step('Train');
  await train(app);
  // The lecture keeps 88% of the signal at 1% of the background.
  expect(parseFloat(await leaderboardRows(app).getByRole('gridcell').nth(3).textContent())).toBeGreaterThan(
    95,
  );

  await app.button('Evaluate it').click();
  const counts = await app.panel('Confusion matrix').locator('td strong').allTextContents();
  const [passed, failed] = counts.map((count) => Number(count.replace(',', '')));
  expect(passed + failed, 'the test file alone').toBe(2000);
  await app.shot('course-three');
});

test("sixteen variables take their label from the row's parity", async ({ app, page }) => {
  await app.open(realFile('course/BDT_16var.txt'));
  await expect(page.getByRole('contentinfo')).toContainText('10,000 unlabelled · 16 features');
  await app.step('Train');
  await app.button('Go to Data').click();
  await app.button('Choose a label…').click();
  const formula = page.getByRole('combobox', { name: 'Label formula' });
  await formula.fill('Entry$ % 2 == 0');
  await formula.press('Enter');
  await app.button('Use this label', page).click();
  await expect(page.getByRole('contentinfo')).toContainText('5,000 signal · 5,000 background · 16 features');

  await app.step('Train');
  await train(app);
  // XGBoost and LightGBM reach 0.952 to 0.957, and 3,000 test events measure it to 0.004.
  expect(Math.abs((await testAuc(app)) - 0.955)).toBeLessThan(0.012);
});

const BLIND = realFile('course/breast-cancer-wisconsin_mod_real.txt');

const linesOf = (path) => readFileSync(path, 'utf8').trim().split('\n');
const idsOf = (path) => linesOf(path).map((line) => line.split(' ')[0]);

const routes = {
  async 'with nothing held out'(app) {
    await app.type('Test fraction', 0);
    await app.step('Train');
    await train(app);
    await expect(app.page.getByText('AUC on the training events')).toBeVisible();
  },
  async 'retrained on all'(app) {
    await app.step('Train');
    await train(app);
    await app.button('Retrain on all').click();
    await expect(leaderboardRows(app)).toHaveCount(2);
  },
};

for (const [route, trainOnAll] of Object.entries(routes)) {
  test(`the exam scores 0.96 by clicks alone, ${route}`, async ({ app, page }) => {
    await app.open(realFile('course/breast-cancer-wisconsin_train-test.txt'));
    await trainOnAll(app);

    await app.step('Export');
    await app.button('Choose files…').click();
    await app.choose(BLIND);
    await page.getByRole('combobox', { name: 'ID column' }).selectOption('c1');
    await app.button('Write scores…').click();
    await app.choose('exam.csv');
    await expect(page.getByText(/^Wrote .*exam\.background\.txt$/)).toBeVisible();
    await app.shot('exam');

    const [signal, background] = ['signal', 'background'].map((group) =>
      linesOf(join(app.folder, `exam.${group}.txt`)),
    );
    // The blind sample repeats IDs, and each repeat must be there.
    expect([...signal, ...background].sort()).toEqual(idsOf(BLIND).sort());
    const countRight = (listed, answers) => {
      const left = idsOf(realFile(`course/${answers}_true.txt`));
      return listed.filter((id) => left.includes(id) && left.splice(left.indexOf(id), 1)).length;
    };
    const accuracy =
      (countRight(signal, 'malignant') + countRight(background, 'benign')) / idsOf(BLIND).length;
    expect(accuracy).toBeGreaterThanOrEqual(0.96);

    await app.tab('ROOT friend tree');
    await app.button('Write scores…').click();
    await app.button('Save', page.getByRole('dialog')).click();
    const written = await page.getByText(/^Wrote .*\.root$/).textContent();
    await app.call('newSession');
    await app.call('openFiles', { paths: [written.replace('Wrote ', '')], role: 'data' });
    expect((await app.call('overview')).unlabelled.rows).toBe(idsOf(BLIND).length);
  });
}
