import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { awkwardFrame, csvOf, plantedFrame } from '../unit/features/tables.ts';
import { expect, test } from './support/app.ts';
import { ticked, view } from './support/exploring.ts';

async function openFeatures(app, frame = plantedFrame({ events: 5000, real: 3, width: 24 })) {
  const path = join(app.folder, 'events.csv');
  writeFileSync(path, csvOf(frame));
  await app.open(path);
  await app.step('Features');
  await expect(app.page.getByRole('grid', { name: 'Ranking' })).toBeVisible();
}

const cell = (app, name) => app.page.getByRole('gridcell', { name, exact: true }).first();

async function drag(page, points) {
  await page.mouse.move(...points[0]);
  await page.mouse.down();
  for (const point of points.slice(1)) await page.mouse.move(...point, { steps: 3 });
  await page.mouse.up();
}

test('ticks and highlights carry from the ranking to the other views', async ({ app, page }) => {
  await openFeatures(app);
  await page.getByRole('checkbox', { name: 'Train on real0_exp' }).uncheck();
  await expect(ticked(app)).toHaveText('23 of 24 features');
  await app.button('Untick the 12 below it').click();
  await expect(ticked(app)).toHaveText('11 of 24 features');
  expect(
    readFileSync(await app.saveFigure('Features and their probes', 'CSV'), 'utf8').split('\n')[1],
  ).toMatch(/^real0/);

  await cell(app, 'real0_same').click();
  await app.button('What if I drop this one?').click();
  await expect(page.getByText('It can go.')).toBeVisible();

  await view(app, 'Pruning');
  await expect(app.button('Untick the 5 that repeat')).toBeVisible();
  await page.getByRole('slider', { name: '|Pearson| above' }).fill('0.85');
  await app.button('Untick the 8 that repeat').click();
  await expect(ticked(app)).toHaveText('3 of 24 features');

  await view(app, 'Pairs');
  await cell(app, 'xorA').click();
  await expect(page.getByRole('figure', { name: /xorB against xorA/ }).first()).toBeVisible();
  await view(app, 'PCA');
  await expect(app.panel('Biplot').locator('text', { hasText: 'xorB' })).toBeVisible();
});

test('the matrix zooms, and a cell shows its 2D plot', async ({ app, page }) => {
  await openFeatures(app);
  await view(app, 'Correlations');
  const matrix = page.getByRole('figure', { name: 'Correlation matrix' });
  const names = matrix.locator('text', { hasText: /^(real|noise|xor)/ });
  await expect(names).toHaveCount(48);
  await matrix.hover();
  await page.mouse.wheel(0, -600);
  await expect.poll(() => names.count()).toBeLessThan(30);
  await matrix.click({ position: { x: 500, y: 80 } });
  await expect(page.getByRole('figure', { name: / against / }).first()).toBeVisible();
  await app.button('Show all').click();
  await expect(names).toHaveCount(48);
});

test('the network isolates clusters, pins, searches and lassoes', async ({ app, page }) => {
  await openFeatures(app);
  await view(app, 'Network');
  await app.tab('Spearman');
  await expect(app.panel('Network')).toContainText('3 clusters and 12 alone');
  await page.getByRole('slider', { name: 'Link above' }).fill('0.98');
  await expect(app.panel('Network')).toContainText('3 clusters and 15 alone');
  await page.getByRole('searchbox', { name: 'Find a feature' }).fill('real1_exp');
  await app.button('Keep the best of this cluster, untick 2').click();
  await expect(ticked(app)).toHaveText('22 of 24 features');

  const network = page.getByRole('figure', { name: 'Network of correlations' });
  const label = network.locator('text', { hasText: 'real1_exp' });
  let place;
  await expect(async () => {
    const earlier = place;
    place = await label.boundingBox();
    expect(place).toEqual(earlier);
  }).toPass({ intervals: [300] });
  await view(app, 'Ranking');
  await view(app, 'Network');
  await expect.poll(() => label.boundingBox()).toEqual(place);

  const { x, y, width, height } = await network.boundingBox();
  await drag(page, [
    [place.x - 11, place.y + place.height / 2],
    [x + width / 2, y + height / 2],
  ]);
  await expect(app.button('Free all pinned nodes')).toBeEnabled();

  await app.button('Lasso').click();
  await drag(page, [
    [x + 8, y + 30],
    [x + width, y + 30],
    [x + width, y + height],
    [x, y + height],
  ]);
  await expect(app.panel('24 features highlighted')).toBeVisible();
});

test('one button selects, and sets and selectors are compared', async ({ app, page }) => {
  await openFeatures(app);
  await app.type('Name of the set', 'Everything');
  await app.button('Select for me').click();
  await expect(ticked(app)).toHaveText('5 of 24 features', { timeout: 60_000 });
  await expect(page.getByText('xorA and xorB separate far better together')).toBeVisible();
  await app.tab('CFS');
  await app.button('Run CFS').click();
  await expect(app.panel('The search')).toBeVisible();

  await view(app, 'Compare');
  await expect(page.getByRole('columnheader')).toContainText(['Auto 5', 'CFS']);
  await app.button('Compare').click();
  await expect(page.getByRole('row', { name: /^Everything 24 0\.\d+ ± / })).toBeVisible({ timeout: 60_000 });
});

test('a selector plots as it goes, and can be cancelled', async ({ app, page }) => {
  await openFeatures(app);
  await view(app, 'Selectors');
  await app.tab('Annealing');
  await app.button('Run Annealing').click();
  await expect(app.panel('The search')).toBeVisible();
  await app.button('Cancel').click();
  await expect(page.getByText('Stopped before the end.')).toBeVisible();
});

test('awkward columns put no NaN in any view', async ({ app, page }) => {
  await openFeatures(app, awkwardFrame(40, 50));
  for (const [name, shown] of [
    ['Ranking', 'Features and their probes'],
    ['Pruning', 'Dropped features'],
    ['Pairs', 'Pairs'],
    ['Correlations', 'Correlation matrix'],
    ['PCA', 'Biplot'],
    ['Network', 'Network'],
  ]) {
    await view(app, name);
    await expect(app.panel(shown)).toBeVisible();
    expect(await page.getByRole('main').innerHTML()).not.toMatch(/NaN|Infinity/);
  }
});
