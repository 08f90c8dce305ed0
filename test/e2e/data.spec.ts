import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { enter, field, sample, table } from './support/exploring.ts';

// pt runs over 0.5 … 99.5 evenly in the background, and over 50.5 … 149.5 in the signal.
const event = (offset) => (index) => [
  offset + ((index * 37) % 100) + 0.5,
  Math.sin(index + offset),
  index % 4,
];

async function openToy(app) {
  const paths = [
    table(app, 'signal.csv', 'pt,eta,njet', 400, event(50)),
    table(app, 'background.csv', 'pt,eta,njet', 1000, event(0)),
  ];
  await app.open(paths[0]);
  await app.button('Add samples').click();
  await app.page.getByRole('menuitem', { name: 'Background files…' }).click();
  await app.choose(paths[1]);
  await expect(sample(app, 'background')).toContainText('1,000 events');
}

const chosen = (app, name) => field(app, name).locator('option:checked');
const dialog = (app) => app.page.getByRole('dialog');
const tiles = (app) => app.panel('Histograms').getByRole('article');

test('swaps the guessed classes in one click, and undoes it', async ({ app, page }) => {
  await openToy(app);
  await expect(chosen(app, 'Role of signal')).toHaveText('Signal');
  await app.button('Swap classes').click();
  await expect(chosen(app, 'Role of signal')).toHaveText('Background');
  await expect(chosen(app, 'Role of background')).toHaveText('Signal');
  await page.keyboard.press('ControlOrMeta+z');
  await expect(chosen(app, 'Role of signal')).toHaveText('Signal');
});

test('types a cut with help, follows it in the cut flow, and saves what passes', async ({ app, page }) => {
  await openToy(app);
  await field(app, 'New cut').fill('njet >= 0 && Pt > 75');
  await expect(app.panel('Cuts').getByRole('alert')).toHaveText('There is no column Pt. Did you mean pt?');
  await expect(app.panel('Cuts').locator('mark')).toHaveText('Pt');

  await field(app, 'New cut').fill('');
  await field(app, 'New cut').pressSequentially('75 < p');
  await page.keyboard.press('Tab');
  await expect(field(app, 'New cut')).toHaveValue('75 < pt');
  await expect(app.panel('Cuts')).toContainText(/75\.0%\s+25\.0%/);
  await page.keyboard.press('Enter');
  await expect(sample(app, 'background')).toContainText('250 events');
  await expect(field(app, 'New cut')).toHaveValue('');

  await app.button('Settings of signal').click();
  await field(app, 'Scale').selectOption('To a cross-section');
  await app.type('Cross-section', 2);
  await app.type('Luminosity', 10);
  await app.button('Save').click();
  await expect(dialog(app)).toBeHidden();
  await app.button('Settings of signal').click();
  await expect(dialog(app)).toContainText('sum of weights = 0.05');
  await app.button('Cancel', dialog(app)).click();

  await app.tab('Cut flow');
  await expect(page.getByRole('row', { name: /75 < pt/ })).toContainText(
    /15\.00 ± 0\.87\s+300 raw\s+75\.0%\s+Z 0\.66 \(0\.94\)\s*250 ± 16\s+250 raw\s+25\.0%/,
  );

  await app.button('Add a formula').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('half');
  await field(app, 'Expression').fill('pt / 2');
  await expect(page.getByRole('figure', { name: 'Preview' })).toBeVisible();
  await page.keyboard.press('Enter');
  await app.button('Save events').click();
  await page.getByRole('menuitem', { name: 'As CSV…' }).click();
  await app.choose(join(app.folder, 'kept.csv'));
  await expect(page.getByText('Saved 550 rows')).toBeVisible();
  const [header, first] = readFileSync(join(app.folder, 'kept.csv'), 'utf8')
    .split('\n')
    .map((line) => line.split(','));
  expect([first[header.indexOf('pt')], first[header.indexOf('half')]]).toEqual(['87.5', '43.75']);

  await page.getByRole('checkbox', { name: 'Apply cut 1' }).uncheck();
  await expect(sample(app, 'background')).toContainText('1,000 events');
  await enter(app, 'Cut 1', 'pt > 1e9');
  await page.getByRole('checkbox', { name: 'Apply cut 1' }).check();
  for (const tab of ['Histograms', '2D', 'Pairs', 'Rows']) {
    await app.tab(tab);
    await expect(page.getByText('No event passes the cuts')).toBeVisible();
  }
});

test('drags a cut on an enlarged histogram, and draws pairs and rows', async ({ app, page }) => {
  await openToy(app);
  await field(app, 'Order').selectOption('By name');
  await expect(tiles(app)).toHaveText([/eta/, /njet/, /pt/]);
  await field(app, 'Order').selectOption('By separation');
  await expect(tiles(app).first()).toContainText('pt');
  expect(readFileSync(await app.saveFigure('Histograms', 'SVG'), 'utf8')).toMatch(/Signal[^]*njet/);

  await app.button('Enlarge njet').click();
  await app.tab('Stacked yields');
  await expect(page.getByRole('figure', { name: 'S / B against njet' })).toBeVisible();
  expect(readFileSync(await app.saveFigure('njet', 'CSV'), 'utf8')).toMatch(
    /\n-0.5,0.5,250,15.81\d*,100,10\n/,
  );
  const box = await page.getByRole('figure', { name: 'njet', exact: true }).boundingBox();
  await page.mouse.move(box.x + 0.55 * box.width, box.y + 100);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width + 10, box.y + 100);
  await page.mouse.up();
  await expect(field(app, 'Cut 1')).toHaveValue('njet >= 2');
  await expect(sample(app, 'signal')).toContainText('200 events');

  await app.tab('Pairs');
  await page.getByRole('figure', { name: 'eta against pt' }).click();
  await expect(page.getByRole('figure', { name: 'eta against pt: Background' })).toBeVisible();
  await page.getByRole('button', { name: 'Vertical axis' }).click();
  await expect(page.getByRole('searchbox', { name: 'Search columns' })).toBeFocused();
  await page.keyboard.type('nj');
  await page.keyboard.press('Enter');
  await app.tab('Scatter');
  await page.getByRole('figure', { name: 'njet against pt', exact: true }).hover();
  await expect(page.getByRole('tooltip')).toContainText(/njet\s*[23]/);

  await app.tab('Rows');
  await app.button('Next rows').click();
  await app.button('Next rows').click();
  await expect(app.panel('Rows')).toContainText('101–150 of 700');
  await expect(page.getByRole('table', { name: 'Rows' }).getByRole('row').nth(1)).toContainText(
    /202.*124\.5/,
  );
});

test('labels, names and splits a bare table', async ({ app, page }) => {
  const kinds = ['tau', 'mu', 'e', 'junk'];
  await app.open(
    table(app, 'bare.txt', 'Run 7 of the test beam', 400, (index) => [
      Math.sin(index),
      index % 10 ? Math.cos(index) : 'NA',
      kinds[index % 4],
    ]),
  );
  await app.button('1 skipped line').click();
  await expect(app.panel('Not read')).toContainText('Run 7 of the test beam');

  await app.button('Rename from a list…').click();
  await page.getByRole('textbox', { name: 'Names' }).fill('energy, shower width, particle');
  await app.button('Rename 3 columns').click();
  await field(app, 'Role of particle').selectOption('Label');
  for (const [value, name] of Object.entries({
    tau: 'Signal',
    mu: 'Background',
    e: 'Background',
    junk: 'Neither',
  })) {
    await page
      .getByRole('radiogroup', { name: `Class of ${value}`, exact: true })
      .getByRole('radio', { name })
      .check();
  }
  await app.button('Use this label').click();
  await expect(sample(app, 'bare')).toContainText('300 events · 100 in neither class');

  const sets = page.getByRole('table', { name: 'Events in each set' }).getByRole('cell');
  await field(app, 'Split').selectOption('By counts');
  await app.type('Signal to train on', 60);
  await app.type('Background to train on', 50);
  await expect(sets).toHaveText(['60', '40', '50', '150']);
  await field(app, 'Split').selectOption('By expression');
  await enter(app, 'Test if', 'Entry$ >= 300');
  await expect(sets).toHaveText(['75', '25', '150', '50']);

  await app.button('Drop missing').click();
  await expect(sample(app, 'bare')).toContainText('260 events');
  await page.getByRole('gridcell', { name: /^shower width/ }).click();
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('width');
  await page.getByRole('textbox', { name: 'Plot title' }).fill('Shower σ');
  await app.type('Unit', 'mm');
  await expect(field(app, 'Cut 1')).toHaveValue('present(width)');
  await app.button('Plot width').click();
  await expect(page.getByRole('figure', { name: 'Shower σ [mm]', exact: true })).toBeVisible();
});

test('stays light with 2,000 columns', async ({ app, page }) => {
  const names = Array.from({ length: 2000 }, (_, column) => `v${column}`);
  const row = (index) => [
    ...names.map((_, column) =>
      (Math.sin(index * (column + 1.37) ** 1.5) + (column === 1234 ? index % 2 : 0)).toFixed(3),
    ),
    index % 2,
  ];
  await app.open(table(app, 'wide.csv', `${names},label`, 300, row));
  await expect(tiles(app).first().getByRole('figure')).toBeVisible();
  await tiles(app).first().hover();
  await page.mouse.wheel(0, 1e6);
  await expect(page.getByRole('figure', { name: 'v1999' })).toBeVisible();
  expect(await tiles(app).count()).toBeLessThan(30);

  await app.tab('Columns');
  // Eleven of the sine waves keep step with the label, and are left out as they give it away.
  await expect(app.panel('Columns')).toContainText('1,989 features');
  await page.getByRole('searchbox').fill('v123');
  await app.button('Change all 11 listed…').click();
  await page.getByRole('menuitem', { name: /^Watch \d+ columns? as spectators/ }).click();
  await expect(app.panel('Columns')).toContainText('1,978 features');

  // The grid was left scrolled to its end, and is now far shorter.
  await page.getByRole('searchbox').fill('');
  await app.button('Change all 2,001 listed…').click();
  await page.getByRole('menuitem', { name: 'Ignore' }).click();
  for (const name of ['v0', 'v1', 'v2']) await field(app, `Role of ${name}`).selectOption('Feature');
  await expect(app.panel('Columns')).toContainText(' 3 features');
  await app.tab('Histograms');
  await expect(tiles(app)).toHaveText([/v0/, /v1/, /v2/]);
});
