import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvOf, plantedFrame } from '../unit/features/tables.ts';
import { expect, test } from './support/app.ts';
import { ticked, view } from './support/exploring.ts';

/** Three real features in four guises each, a hidden pair, and ten of noise. */
async function openFeatures(app) {
  const path = join(app.folder, 'events.csv');
  writeFileSync(path, csvOf(plantedFrame({ events: 5000, real: 3, width: 24 })));
  await app.open(path);
  await app.step('Features');
  await expect(app.page.getByRole('grid', { name: 'Ranking' })).toBeVisible();
}

const chosen = async (app) => (await app.call('edit', { edit: {} })).analysis.chosen;
const expectTicked = (app, count) => expect(ticked(app)).toHaveText(`${count} of 24 features`);

test('the ranking brings back no copy, and pruning no noise', async ({ app }) => {
  await openFeatures(app);
  await view(app, 'Pruning');
  await app.button('Untick the 6 that repeat').click();
  await expectTicked(app, 18);
  await view(app, 'Ranking');
  await app.button('Untick the 12 below it').click();
  await expectTicked(app, 6);
  await view(app, 'Pruning');
  await expect(app.button('Untick the 0 that repeat')).toBeDisabled();
});

test('a drag highlights a range, and keeping its best touches nothing else', async ({ app, page }) => {
  await openFeatures(app);
  const { x, y, width, height } = await page.getByRole('figure', { name: 'Features by rank' }).boundingBox();
  await page.mouse.move(x + 70, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await expect(app.panel('4 features highlighted')).toBeVisible();

  // At this threshold all 24 are one cluster.
  await view(app, 'Network');
  await page.getByRole('slider', { name: 'Link above' }).fill('0');
  await app.button('Keep the best of these 4, untick 3').click();
  await expectTicked(app, 21);
});

test('a selection passes over unticked features, and another size can be picked', async ({ app, page }) => {
  await openFeatures(app);
  const { features } = (await app.call('edit', { edit: {} })).analysis;
  await app.call('edit', { edit: { chosen: features.filter((name) => !name.startsWith('real0')) } });
  await expectTicked(app, 20);
  await app.button('Select for me').click();
  await expectTicked(app, 5);
  expect((await chosen(app)).join()).toMatch(/^(real[12]\w*,)+xorA,xorB$/);
  await expect(page.getByText('Among 20 features')).toBeVisible();
  expect(await app.copyCommand()).not.toContain('real0');

  const title = 'AUC against the number of features';
  const curve = page.getByRole('figure', { name: title });
  await curve.click({ position: { x: 80, y: 100 } });
  await expect(app.panel(title)).toContainText('The best 1 and 1 pair');
  await app.shot('picked-size');
  await app.button('Untick the other 2').click();
  await expectTicked(app, 3);
  await app.button('Tick 2 of them again').click();
  await expectTicked(app, 5);
});
