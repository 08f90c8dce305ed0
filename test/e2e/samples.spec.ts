import { resolve } from 'node:path';
import { expect, test } from './support/app.ts';
import { field, sample, table } from './support/exploring.ts';

const role = (app, name) => field(app, `Role of ${name}`).locator('option:checked');
const analysisOf = async (app) => (await app.call('edit', { edit: {} })).analysis;

async function openThree(app) {
  const paths = ['sig', 'bkg_a', 'bkg_b'].map((name, file) =>
    table(app, `${name}.csv`, 'x,y', 200, (row) => [Math.sin(row + file / 3), Math.cos(row * (file + 2))]),
  );
  await app.call('openFiles', { paths });
  await expect(sample(app, 'bkg_b')).toContainText('200 events');
}

test('the banner states only the guesses that hold, through a change and an undo', async ({ app, page }) => {
  await openThree(app);
  const banner = page.getByRole('status', { name: 'Guesses' });
  await expect(banner).toContainText('Signal: sig. Background: bkg_a and bkg_b.');
  await field(app, 'Role of bkg_a').selectOption('Data');
  await expect(banner).not.toContainText('Background');
  await expect(banner).toContainText('Signal: sig.');
  await app.call('undo');
  await expect(banner).toContainText('Background: bkg_a and bkg_b.');
  await app.button('Looks right').click();
  await expect(banner).toBeHidden();
});

test('the label dialog changes nothing on Cancel, and otherwise only its own sample', async ({ app }) => {
  await openThree(app);
  const before = await analysisOf(app);
  for (const button of ['Cancel', 'Use this label']) {
    await field(app, 'Role of sig').selectOption('By label');
    await field(app, 'Label formula').fill('Entry$ % 2 == 0');
    await field(app, 'Label formula').press('Enter');
    await expect(app.button('Use this label')).toBeEnabled();
    expect(await analysisOf(app)).toEqual(before);
    await app.button(button).click();
    await expect(role(app, 'sig')).toHaveText(button === 'Cancel' ? 'Signal' : 'By label');
  }
  await expect(role(app, 'bkg_a')).toHaveText('Background');
  await app.call('undo');
  expect(await analysisOf(app)).toEqual(before);
});

test('a merge asks before it takes a scale or a role away', async ({ app, page }) => {
  await openThree(app);
  await app.button('Settings of sig').click();
  await app.type('Factor', 3);
  await app.button('Save').click();
  await expect(sample(app, 'sig')).toContainText('yield 600');
  await app.button('Settings of sig').click();
  const question = page.getByRole('dialog', { name: 'Merge into bkg_a?' });
  for (const answer of ['Cancel', 'Merge']) {
    await app.button('Merge into…').click();
    await page.getByRole('menuitem', { name: 'bkg_a' }).click();
    await expect(question).toContainText('would lose their own role and scale');
    expect((await analysisOf(app)).samples).toHaveLength(3);
    await app.shot('samples-merge');
    await app.button(answer, question).click();
  }
  await expect(sample(app, 'bkg_a')).toContainText('400 events');
});

test('a cross-section asks for the generated sum where the file cannot tell', async ({ app, page }) => {
  await app.call('openFiles', {
    paths: [resolve(import.meta.dirname, '../fixtures/root/weights/cutflow.root')],
  });
  await app.button('Settings of cutflow').click();
  await field(app, 'Scale').selectOption('To a cross-section');
  await app.type('Cross-section', 200);
  await app.button('Save').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(
    'cannot be told, as the files have cutflow:1',
  );
  await app.shot('samples-sum');
  await app.type('Sum of weights', 'cutflow:2');
  await app.button('Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await app.button('Settings of cutflow').click();
  await expect(page.getByRole('dialog')).toContainText('sum of weights = 0.08');
  await expect(page.getByRole('dialog').getByRole('alert')).toBeHidden();
});
