import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { train } from './support/models.ts';

test('Save model does not replace the open session', async ({ app, page }) => {
  await app.open();
  await app.step('Train');
  await app.type('Trees', 10);
  await train(app);
  const path = join(app.folder, 'mine.separatrix');
  await app.call('saveSession', { path });
  const saved = readFileSync(path);

  await app.step('Export');
  await app.button('Save model…').click();
  await page.getByRole('dialog').getByRole('textbox').last().fill(path);
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Replace' }).click();
  await expect(page.getByText(/it is the open session\. Choose another name/)).toBeVisible();
  await app.shot('output-guard');
  expect(readFileSync(path).equals(saved)).toBe(true);
});
