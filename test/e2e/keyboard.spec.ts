import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { tabTo } from './support/keyboard.ts';
import { leaderboardRows, writeToyTable } from './support/models.ts';

/** The focus must show: the target looks different without it. */
async function reach(target) {
  await tabTo(target);
  const page = target.page();
  const { x, y, width, height } = await target.boundingBox();
  const clip = { x: x - 4, y: y - 4, width: width + 8, height: height + 8 };
  const focused = await page.screenshot({ clip });
  await target.blur();
  expect(focused.equals(await page.screenshot({ clip })), `${target} shows the focus`).toBe(false);
  await target.focus();
}

async function press(target, ...keys) {
  await reach(target);
  for (const key of keys) await target.page().keyboard.press(key);
}

test('the keyboard alone goes from the start page to a checked export', async ({ app, page }) => {
  const { keyboard } = page;
  writeToyTable(app.folder);
  await press(app.button('Open files'), 'Enter');
  await expect(page.getByRole('row', { name: /toy\.csv/ })).toBeVisible();
  await press(page.getByRole('grid', { name: 'Files' }), 'End', 'Space');
  await press(app.button('Open', page.getByRole('dialog')), 'Enter');
  await expect(page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();

  await keyboard.press('Alt+3');
  await press(page.getByRole('textbox', { name: 'Depth' }), 'ControlOrMeta+a', '4', 'Enter');
  await press(app.button('Train'), 'Enter');
  await expect(leaderboardRows(app)).toContainText(['Depth 4']);
  await press(page.getByRole('combobox', { name: 'Learner' }), 'F');
  await press(app.button('Train'), 'Space');
  await expect(app.panel('Fisher discriminant')).toBeVisible();
  await press(page.getByRole('grid', { name: 'Leaderboard' }), 'Home', 'Enter');
  await press(app.button('Evaluate it'), 'Enter');

  await press(page.getByRole('radio', { name: 'Overview' }), 'ArrowRight');
  await press(app.panel('Efficiencies').getByRole('slider'), 'PageUp', 'Shift+ArrowRight', 'ArrowLeft');
  await expect(page.getByRole('textbox', { name: 'Score at least' })).toHaveValue('0.568');
  await press(page.getByRole('figure', { name: 'Significance' }), 'ArrowRight');
  await expect(page.getByRole('tooltip')).toContainText('Score: 0.5');

  await press(app.button('Save Significance'), 'Enter');
  await expect(page.getByRole('menuitem', { name: 'Save as SVG' })).toBeFocused();
  await keyboard.press('ArrowUp');
  await expect(page.getByRole('menuitem', { name: 'Label and size…' })).toBeFocused();
  await keyboard.press('ArrowUp');
  const download = page.waitForEvent('download');
  await keyboard.press('Enter');
  expect((await download).suggestedFilename()).toBe('Significance.csv');
  await expect(app.button('Save Significance')).toBeFocused();

  await press(
    page.getByRole('radio', { name: 'Cut', exact: true }),
    'ArrowRight',
    'ArrowRight',
    'ArrowRight',
  );
  await press(app.panel('Tree').locator('[role=button][aria-disabled=false]').first(), 'Space');
  await press(app.button('Back up'), 'Enter');
  await expect(app.button('Back up')).toBeHidden();

  await keyboard.press('F1');
  await expect(page.getByRole('dialog')).toBeVisible();
  await keyboard.press('Escape');

  await press(app.button('Export it'), 'Enter');
  await press(app.button('Export as ONNX'), 'Enter');
  await expect(app.button('Save', page.getByRole('dialog'))).toBeEnabled();
  await keyboard.press('Enter');
  await expect(page.getByText(/^Read back by onnxruntime/)).toBeVisible();
  await expect(page.getByText('the output is at least 0.568')).toBeVisible();
  await expect(app.button('Export as ONNX')).toBeFocused();
  expect(existsSync(join(app.folder, 'bdt_onnx.onnx'))).toBe(true);
});
