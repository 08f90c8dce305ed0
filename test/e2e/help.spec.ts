import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, tokensOf, userPages } from '../docs/pages.ts';
import { expect, test } from './support/app.ts';

const words = (text) => new Set(text.match(/\p{L}{3,}/gu));

test('the help shows every word of every page of the manual', async ({ app, page }) => {
  await app.button('Help (F1)', page).click();
  const help = page.getByRole('dialog', { name: 'Help' });
  await expect(help.getByRole('article', { name: 'Tutorial' })).toBeVisible();
  await app.shot('help');
  for (const file of userPages) {
    const [{ text: title }] = tokensOf(file, 'heading');
    await app.button(title, help.getByRole('navigation')).click();
    const shown = words(await help.getByRole('article', { name: title }).innerText());
    const written = readFileSync(join(project, file), 'utf8').replace(/\]\([^)]*\)|^```\w+/gm, '');
    expect(
      [...words(written)].filter((word) => !shown.has(word)),
      file,
    ).toEqual([]);
  }
});

test('the help is searched, follows links and keeps its place', async ({ app, page }) => {
  await expect(app.button('Open files')).toBeVisible();
  await page.keyboard.press('F1');
  const help = page.getByRole('dialog', { name: 'Help' });
  await help.getByRole('searchbox').fill('adaboostbeta');
  await help.getByRole('button', { name: 'Methods Coming from TMVA' }).click();
  await expect(help.getByRole('cell', { name: /AdaBoostBeta/ })).toBeInViewport();
  await app.shot('help-search');

  await help.getByRole('link', { name: 'Cuts and formulas' }).click();
  const heading = help.getByRole('heading', { name: 'Differences from ROOT' });
  await expect(heading).toBeInViewport();
  await page.keyboard.press('Escape');
  await expect(help).toBeHidden();
  await page.keyboard.press('F1');
  await expect(heading).toBeInViewport();
});

test("the help first opens on each step's own page", async ({ app, page }) => {
  await app.button('Open the example').click();
  await app.button('Looks right').click();
  const titles = {
    Data: 'Preparing the data',
    Features: 'Choosing features',
    Train: 'Training',
    Evaluate: 'Evaluating a model',
    Export: 'Using a model',
  };
  for (const [step, title] of Object.entries(titles)) {
    await expect(app.button('Open the example')).toBeHidden();
    await app.step(step);
    await page.keyboard.press('F1');
    await expect(page.getByRole('article', { name: title })).toBeVisible();
    // The help keeps its place until the page is loaded again.
    await page.reload();
  }
});
