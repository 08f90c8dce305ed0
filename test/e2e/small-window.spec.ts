import { expect, test } from './support/app.ts';
import { table } from './support/exploring.ts';

/** The buttons that leave the window, and the tables that leave their panel. It runs in the page. */
function cutOff() {
  const right = (element) => element.getBoundingClientRect().right;
  const buttons = [...document.querySelectorAll('main header button')].filter(
    (one) => right(one) > innerWidth,
  );
  const tables = [...document.querySelectorAll('table.facts')].filter(
    (one) => right(one) > right(one.closest('section')),
  );
  return [...buttons, ...tables].map(({ textContent }) => textContent);
}

test('no button or table is cut off in the smallest window', async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 640 });
  await app.open(
    table(app, 'events.csv', 'x,y,label', 4000, (index) => [
      Math.sin(index) + (index % 2),
      Math.cos(index * index),
      index % 2,
    ]),
  );
  await app.finish('train');
  for (const step of ['Data', 'Features', 'Train', 'Export', 'Evaluate']) {
    await app.step(step);
    await expect(page.getByRole('heading', { name: step, level: 1 })).toBeVisible();
    expect(await page.evaluate(cutOff)).toEqual([]);
  }
  await app.tab('Cut');
  await expect(app.panel('Yields').getByRole('table').first()).toBeVisible();
  expect(await page.evaluate(cutOff)).toEqual([]);
});
