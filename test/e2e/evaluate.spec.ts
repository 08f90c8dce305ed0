import { readFileSync } from 'node:fs';
import { csvParse, pairs, sum } from 'd3';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { testAuc, train, writeToyTable } from './support/models.ts';

async function evaluateToy(app, edit = {}) {
  await app.open(writeToyTable(app.folder));
  await app.call('edit', { edit });
  await app.step('Train');
  await train(app);
  const auc = await testAuc(app);
  await app.step('Evaluate');
  return auc;
}

/** Every label that leaves its plot or touches another. */
function badLabels(page) {
  return page.locator('svg[data-plot]').evaluateAll((plots) =>
    plots.flatMap((plot) => {
      const edge = plot.getBoundingClientRect();
      const labels = [...plot.querySelectorAll('text')].map((text) => [
        text.textContent,
        text.getBoundingClientRect(),
      ]);
      const overlap = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
      const clipped = (box) =>
        box.left < edge.left - 2 ||
        box.right > edge.right + 2 ||
        box.top < edge.top - 2 ||
        box.bottom > edge.bottom + 2;
      return labels
        .filter(
          ([, box], index) =>
            clipped(box) || labels.slice(index + 1).some(([, other]) => overlap(box, other)),
        )
        .map(([text]) => `${plot.ariaLabel}: ${text}`);
    }),
  );
}

test('the cut follows the pointer and the keys, and one undo takes a drag back', async ({ app, page }) => {
  await evaluateToy(app);
  await app.tab('Cut');
  const score = page.getByRole('textbox', { name: 'Score at least' });
  const passing = app.panel('Confusion matrix').locator('td strong').first();
  const before = await passing.textContent();
  const handle = app.panel('Efficiencies').getByRole('slider');

  await handle.hover();
  await page.mouse.down();
  const { x, y } = await handle.boundingBox();
  await page.mouse.move(x + 120, y + 40, { steps: 8 });
  await expect(passing).not.toHaveText(before);
  await page.mouse.up();
  await expect(page.getByRole('combobox', { name: 'How the cut is chosen' }).locator(':checked')).toHaveText(
    'By hand',
  );
  expect(Number(await score.inputValue())).toBeGreaterThan(0.7);

  await page.keyboard.press('ControlOrMeta+z');
  await expect(passing).toHaveText(before);
  await handle.press('ArrowRight');
  await expect(score).toHaveValue('0.502');

  await app.type('Expected signal', 20);
  await app.type('Expected background', 1000);
  await expect(app.panel('Yields').getByRole('row').nth(1).getByRole('cell').nth(1)).toHaveText('20');
  await expect(app.panel('Yields').getByRole('row').nth(2).getByRole('cell').nth(1)).toHaveText('1,000');
});

test('a figure saves in every format, and its numbers give the AUC', async ({ app, page }) => {
  const auc = await evaluateToy(app);
  await page.emulateMedia({ colorScheme: 'dark' });
  const saved = async (format) => readFileSync(await app.saveFigure('ROC', format));

  const rows = csvParse(String(await saved('CSV'))).filter(({ series }) => series !== 'Training');
  const points = rows.map((row) => [Number(row['Signal efficiency']), Number(row['Background rejection'])]);
  expect(sum(pairs(points, ([x0, y0], [x1, y1]) => ((x1 - x0) * (y0 + y1)) / 2))).toBeCloseTo(auc, 3);

  const svg = String(await saved('SVG'));
  expect(svg).toContain('Background rejection');
  expect(svg).not.toContain('var(');
  expect(svg, 'dark text, whatever the theme').toContain('rgb(27, 34, 48)');
  expect((await saved('PNG')).subarray(1, 4).toString()).toBe('PNG');
  expect((await saved('PDF')).toString('latin1')).toMatch(/^%PDF.*\/FontFile2/s);

  await page.getByRole('figure', { name: 'ROC' }).press('ArrowRight');
  await expect(page.getByRole('tooltip')).toContainText('Signal efficiency: 0.5');
});

test('two models are overlaid and compared, on test and out-of-fold events', async ({ app, page }) => {
  await evaluateToy(app);
  await app.step('Train');
  await train(app, 'Fisher discriminant');
  await app.step('Evaluate');
  await expect(app.panel('Performance')).toContainText(/\+0\.\d+\s+\([\d.]+σ\)/);
  for (const label of ['TPR against FPR', 'Precision and recall', '1/ε, logarithmic']) {
    await page.getByRole('combobox', { name: 'Form of the ROC curve' }).selectOption({ label });
    await expect(app.panel('ROC').locator('polygon')).toHaveCount(2);
    expect(await badLabels(page)).toEqual([]);
  }
  await page.getByRole('combobox', { name: '95% band' }).selectOption({ label: '95%, refitted' });
  await expect(app.panel('ROC').locator('polygon')).toHaveCount(1);
  await app.shot('evaluate-overlay');

  const counts = await app.panel('Confusion matrix').locator('td strong').allTextContents();
  await app.button('Compare', app.panel('Scores')).click();
  await expect(
    app
      .panel('Confusion matrix')
      .getByRole('row', { name: /^Fisher/ })
      .getByRole('cell'),
  ).toHaveText([/Fisher/, ...counts, /%/]);
  const shapes = csvParse(readFileSync(await app.saveFigure('Scores', 'CSV'), 'utf8'));
  const passing = (column) => sum(shapes, (bin) => (bin.low >= 0.5 ? bin[column] : 0));
  expect(passing('Fisher discriminant, signal')).toBeCloseTo(counts[0] / sum(counts.slice(0, 2)), 6);
  expect(passing('Boosted decision trees, signal')).toBeGreaterThan(passing('Fisher discriminant, signal'));
  expect(await badLabels(page)).toEqual([]);
  await app.shot('evaluate-compare');
  await app.button('Compare', app.panel('Scores')).click();

  await app.tab('Out of fold');
  await app.button('Cross-validate').click();
  await expect(app.panel('Scores')).toContainText('Signal, out-of-fold');

  await app.tab('Validation');
  await app.button('Add 1 model', app.panel('Cross-validation')).click();
  await expect(app.panel('Cross-validation')).toContainText(
    /Boosted decision trees: 0\.9.*Fisher discriminant: 0\.8/s,
  );
  await app.shot('validation-overlay');
});

test('the validation curves and the plots against variables are drawn with clean labels', async ({
  app,
  page,
}) => {
  await evaluateToy(app);
  await app.tab('Validation');
  await app.shot('validation-empty');
  for (const name of ['Cross-validation', 'Learning curve', 'Validation curve']) {
    await app.button('Run', app.panel(name)).click();
    await expect(page.getByRole('figure', { name })).toBeVisible();
  }
  await expect(app.panel('Cross-validation')).toContainText(/AUC 0\.9\d+ ± /);
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  expect(await badLabels(page)).toEqual([]);
  await app.shot('validation');

  await app.tab('Variables');
  for (const name of ['Efficiency', 'Partial dependence', 'Decision regions']) {
    await expect(page.getByRole('figure', { name })).toBeVisible();
  }
  await app.button('Measure importances').click();
  await expect(app.panel('Importances')).toContainText('mass');
  expect(await badLabels(page)).toEqual([]);
  await app.shot('variables');
});

test('the review lists the checks that did not run apart from those that passed', async ({ app }) => {
  await evaluateToy(app, {
    features: ['x', 'y'],
    spectators: ['mass'],
    split: { kind: 'fraction', test: 0 },
  });
  await app.tab('Review');
  await expect(app.panel('Findings')).toContainText('Not run: the check for overtraining');
  await expect(app.panel('Findings').getByText(/^Passed/)).toHaveText(
    "Passed: the checks for too few events behind the cut, sculpting and the signal's flatness.",
  );
  await expect(app.panel('Sculpting of mass')).toContainText('No distortion seen');
  await expect(app.page.getByRole('contentinfo')).toContainText('No open findings, 4 checks not run');
  await app.shot('review-not-run');
});

test('the review shows sculpting and mismodelling, and keeps the data blind until asked', async ({
  app,
  page,
}) => {
  await evaluateToy(app, {
    formulas: [{ name: 'sneaky', expression: 'mass + noise' }],
    features: ['x', 'y', 'sneaky'],
    spectators: ['mass'],
  });
  const shifted = ({ x, y, noise, mass }) => ({ x, y: y + 0.7, noise, mass });
  await app.call('openFiles', {
    paths: [writeToyTable(app.folder, { name: 'data.csv', seed: 2, change: shifted })],
    role: 'data',
  });
  await app.step('Train');
  await app.button('Train').click();
  await app.step('Evaluate');
  await app.tab('Review');

  await expect(app.panel('Sculpting of mass')).toContainText('Distorted');
  await expect(app.panel('Features that carry mass')).toContainText('sneaky');
  await expect(app.panel('Mismodelling').getByRole('row').nth(1)).toContainText(/^y\s*mismodelled/);
  await expect(app.panel('Data and simulation')).toContainText(/Scores below 0\.[1-4]\d* only/);
  await expect(page.getByRole('contentinfo')).toContainText(/\d open finding/);
  await app.shot('review');

  await app.button('Unblind…').click();
  await app.button('Unblind', page).click();
  await expect(app.panel('Data and simulation')).toContainText('Unblinded');
  await app.button('Blind again').click();
  await expect(app.panel('Data and simulation')).toContainText(/Scores below 0\.[1-4]\d* only/);

  await app
    .panel('Findings')
    .getByRole('article')
    .filter({ hasText: 'sneaky' })
    .getByRole('button')
    .first()
    .click();
  await expect(page.getByText('The analysis has changed since')).toBeVisible();
});

test('each dark-matter signal has its own curve, cut and significance', async ({ app, page }) => {
  test.skip(!hasRealData, 'The public data sets are absent.');
  const files = (...names) => names.map((name) => realFile(`atlas-dark-matter/${name}.csv`));
  await app.call('openFiles', { paths: files('DM_300', 'DM_800'), role: 'signal' });
  await app.call('openFiles', { paths: files('ZZ', 'WZ', 'Z+jets', 'Non-resonant_ll'), role: 'background' });
  await app.step('Train');
  await train(app);
  await app.step('Evaluate');
  await expect(page.getByText('The best significance on out-of-fold')).toBeVisible();
  await expect(app.panel('ROC')).toContainText(/DM_300.*DM_800/s);
  await expect(app.panel('ROC').locator('polygon')).toHaveCount(1);
  await app.shot('dark-matter');

  await app.tab('Cut');
  const results = app.panel('Yields').getByRole('table').last().locator('tbody tr');
  await expect(results).toHaveCount(2);
  expect(await badLabels(page)).toEqual([]);
  await app.shot('dark-matter-cut');
  await page.getByRole('checkbox', { name: 'Sum the signal samples' }).check();
  await expect(results).toHaveText([/All signals/]);
});
