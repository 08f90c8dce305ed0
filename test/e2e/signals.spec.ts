import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3';
import { writeEvents } from '../support/toy-events.ts';
import { expect, test } from './support/app.ts';
import { train, writeToyTable } from './support/models.ts';

/** Two signals, two backgrounds of unlike shape and weight, and data. */
async function evaluateSearch(app) {
  const file = (name, count, shift, total) =>
    writeEvents(
      join(app.folder, `${name}.csv`),
      count,
      ({ normal }) => ({ x: normal() + shift, y: normal() + shift, weight: total / count }),
      count,
    );
  await app.call('openFiles', {
    paths: [file('light', 2000, 1, 40), file('heavy', 2001, 2, 4)],
    role: 'signal',
  });
  await app.call('openFiles', {
    paths: [file('top', 4000, 0.5, 100), file('jets', 4001, -0.5, 900)],
    role: 'background',
  });
  await app.call('openFiles', { paths: [file('recorded', 1000, -0.4, 1000)], role: 'data' });
  await app.step('Train');
  await train(app);
  await app.step('Evaluate');
  await app.tab('Cut');
  await expect(app.page.getByText('The best significance on out-of-fold')).toBeVisible();
}

const cell = (app, table, name, column) =>
  app.panel('Yields').getByRole('table').nth(table).getByRole('row', { name }).getByRole('cell').nth(column);
const pick = (app, signal) =>
  app.page.getByRole('combobox', { name: 'Signal', exact: true }).selectOption({ label: signal });

test('each signal keeps its own yield and cut, and the saved model names the one that it carries', async ({
  app,
  page,
}) => {
  await evaluateSearch(app);
  await app.type('Expected background', 500);
  await expect(cell(app, 0, 'All background', 1)).toHaveText('500');
  await expect(cell(app, 0, 'light', 1)).toHaveText('40');
  await app.type('Expected jets', 300);
  await expect(cell(app, 0, 'All background', 1)).toHaveText('350');
  await app.type('Expected light', 80);
  await app.settled();
  await pick(app, 'heavy');
  await expect(cell(app, 0, 'heavy', 1)).toHaveText('4');

  await expect(page.getByText('Choosing the cut')).toBeHidden();
  const lightCut = await cell(app, 1, 'light', 1).textContent();
  await app.type('Score at least', 0.9);
  await expect(cell(app, 1, 'heavy', 1)).toHaveText('0.9');
  await expect(cell(app, 1, 'light', 1)).toHaveText(lightCut);
  await app.shot('two-signals');

  await app.step('Export');
  await app.button('Save model…').click();
  await app.choose(join(app.folder, 'model.json'));
  await expect(page.getByText('Saved as')).toBeVisible();
  expect(JSON.parse(readFileSync(join(app.folder, 'model.json'), 'utf8'))).toMatchObject({
    cut: 0.9,
    cutFor: 'heavy',
  });

  // The model file keeps its cut when the window's moves.
  await pick(app, 'light');
  await app.button('Choose files…').click();
  await app.choose(join(app.folder, 'top.csv'));
  await page.getByRole('checkbox', { name: 'Mark the events that pass a cut' }).check();
  const threshold = page.getByRole('textbox', { name: 'Cut on the score' });
  await expect(threshold).toHaveValue(lightCut);
  await app.button('Use a model file…').click();
  await app.choose(join(app.folder, 'model.json'));
  await expect(threshold).toHaveValue('0.9');
  await page.getByRole('checkbox', { name: 'Add the raw decision score' }).check();
  await app.button('Write scores…').click();
  await app.choose(join(app.folder, 'scores.csv'));
  await expect(page.getByText('pass the cut at 0.9')).toBeVisible();
  await app.shot('two-signals-export');
  for (const row of csvParse(readFileSync(join(app.folder, 'scores.csv'), 'utf8')).slice(0, 200)) {
    expect(Number(row.score)).toBeCloseTo(1 / (1 + Math.exp(-row.raw_score)), 9);
    expect(Number(row.signal)).toBe(Number(row.score >= 0.9));
  }
});

test('the confusion matrix is weighted, says so, and agrees with the yields', async ({ app }) => {
  await evaluateSearch(app);
  const matrix = app.panel('Confusion matrix');
  await expect(matrix).toContainText('light: Weighted yields');
  const row = (name) => matrix.getByRole('row', { name }).last().getByRole('cell');
  await expect(row('Background').first()).toContainText(
    await cell(app, 0, 'All background', 3).textContent(),
  );
  const purity = parseFloat(await cell(app, 1, 'light', 2).textContent()) / 100;
  expect(Number(await row('Signal').nth(2).textContent())).toBeCloseTo(purity, 5);
  await app.tab('Events');
  await expect(matrix).toContainText('Unweighted test events');
});

test('blinding is the same for every signal, and undo and redo ask before they unblind', async ({
  app,
  page,
}) => {
  await evaluateSearch(app);
  await app.tab('Review');
  const plot = app.panel('Data and simulation');
  await expect(plot).toContainText('Scores below');
  const [blinded] = /Scores below [\d.]+ only/.exec(await plot.textContent());
  await pick(app, 'heavy');
  await app.settled();
  await expect(plot).toContainText(blinded);

  await app.button('Unblind…').click();
  await app.button('Unblind', page).click();
  await expect(plot).toContainText('Unblinded');
  for (const [blind, unblind] of [
    [() => page.keyboard.press('ControlOrMeta+z'), 'ControlOrMeta+Shift+z'],
    [() => app.button('Blind again').click(), 'ControlOrMeta+z'],
  ]) {
    await blind();
    await expect(plot).toContainText(blinded);
    await page.keyboard.press(unblind);
    await app.button('Cancel', page.getByRole('dialog')).click();
    expect((await app.call('edit', { edit: {} })).analysis.evaluation.unblinded).toBe(false);
    await page.keyboard.press(unblind);
    await app.button('Unblind', page).click();
    await expect(plot).toContainText('Unblinded');
  }
});

test('of 30 signals or classes, the plots still have room beside their legends', async ({ app, page }) => {
  const paths = Array.from({ length: 30 }, (_, at) =>
    writeEvents(
      join(app.folder, `m${100 + at}.csv`),
      60,
      ({ normal }) => ({ x: normal() + at / 10 }),
      at + 1,
    ),
  );
  await app.call('openFiles', { paths: paths.slice(1), role: 'signal' });
  await app.call('openFiles', { paths: [paths[0]], role: 'background' });
  await app.finish('train', { learner: 'fisher' });
  await app.step('Evaluate');
  await pick(app, 'm120');
  await expect(app.panel('ROC').getByText(/^m1\d\d \(/)).toHaveCount(9);
  await expect(app.panel('ROC')).toContainText('m120 (');

  await app.call('setTarget', { kind: 'multiclass' });
  await app.finish('train', { learner: 'fisher' });
  await page.getByRole('button', { name: /^Fisher discriminant 2/ }).click();
  await expect(app.panel('ROC curves').getByText(/^\d+ more$/)).toBeVisible();
});

test('after a drag, typed yields still bring a proposed cut', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  await app.step('Evaluate');
  await app.tab('Cut');
  await app.panel('Efficiencies').getByRole('slider').press('ArrowRight');
  const score = page.getByRole('textbox', { name: 'Score at least' });
  await expect(score).toHaveValue('0.502');
  await app.type('Expected signal', 20);
  await app.type('Expected background', 1000);
  await expect(cell(app, 0, '(B)', 1)).toHaveText('1,000');
  const proposed = await page.getByText('Proposed:').locator('strong').textContent();
  await expect(score).toHaveValue('0.502');
  await app.shot('proposed-cut');
  await app.button('Use the proposed cut', page).click();
  await expect(score).toHaveValue(proposed);
  expect(Number(proposed)).toBeGreaterThan(0.6);
});
