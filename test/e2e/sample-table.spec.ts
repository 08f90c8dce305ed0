import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, sum } from 'd3';
import { writeProduction } from '../support/production.ts';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { enter, sample, table, view } from './support/exploring.ts';

const analysisOf = async (app) => (await app.call('edit', { edit: {} })).analysis;
const cell = (app, title, row) =>
  app.page.getByRole('textbox', { name: `${title}, row ${row}`, exact: true });
const groups = (app) => app.page.getByRole('group', { name: 'Groups' }).getByRole('button');

async function paste(app, target, text) {
  await app.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await target.press('ControlOrMeta+v');
}

async function openProduction(app, options) {
  const production = await writeProduction(join(app.folder, 'production'), options);
  await app.open(production.table);
  return production;
}

test('a pasted table is refused at its cell, and then applied, edited and undone', async ({ app, page }) => {
  for (const name of ['a', 'b', 'c'])
    table(app, `${name}.csv`, 'x,y', 100, (row) => [Math.sin(row), row % 7]);
  await app.button('table of samples').click();
  const dialog = page.getByRole('dialog', { name: 'Table of samples' });
  await expect(cell(app, 'name', 1)).toBeVisible();
  await page.getByRole('textbox', { name: 'Files are relative to' }).fill(app.folder);
  await paste(
    app,
    cell(app, 'name', 1),
    'Run 3\nName\tFiles\tRole\tCross section\ns\ta.csv\tsignal\t5\n\nb\tb.csv\tbackground\tlarge\n',
  );
  await expect(cell(app, 'Files', 2)).toHaveValue('b.csv');
  await app.button('Apply').click();
  await expect(dialog.getByRole('alert')).toContainText(
    'row 2, column Cross section: "large" is not a number',
  );
  await expect(cell(app, 'Cross section', 2)).toBeFocused();
  expect((await analysisOf(app)).samples).toEqual([]);
  await app.shot('table-refused');
  await cell(app, 'Cross section', 2).fill('70');
  await expect(dialog.getByRole('alert')).toBeHidden();
  await app.button('Add a row').click();
  await paste(app, cell(app, 'Name', 3), 'c\tc.csv\tbkg\t30\r\n');
  await app.button('Apply').click();
  await expect(sample(app, 'c')).toContainText('yield 30');

  const before = await analysisOf(app);
  for (const button of ['Cancel', 'Apply']) {
    await app.button('Edit as a table').click();
    await paste(app, cell(app, 'group', 2), 'top\ntop');
    await cell(app, 'cut', 3).fill('Entry$ < k');
    await app.button('Add a column').click();
    await page.getByRole('menuitem', { name: 'A constant' }).click();
    await page.getByRole('textbox', { name: 'Title of column' }).last().fill('k');
    await cell(app, 'k', 3).fill('50');
    expect(await analysisOf(app)).toEqual(before);
    await app.button(button).click();
    await expect(dialog).toBeHidden();
  }
  await expect(sample(app, 'c')).toContainText(/50 events · yield 15.* · in top · own cut/);

  await app.button('Settings of c').click();
  await app.button('Merge into…').click();
  await page.getByRole('menuitem', { name: 'b' }).click();
  const question = page.getByRole('dialog', { name: 'Merge into b?' });
  await expect(question).toContainText('would lose their own scale, cut and constants');
  await app.button('Cancel', question).click();
  await enter(app, 'Own cut', 'Entry$ < 20');
  await app.button('Save').click();
  await expect(sample(app, 'c')).toContainText('20 events');
  await app.call('undo');
  await app.call('undo');
  expect(await analysisOf(app)).toEqual(before);
});

test('a production is listed and stacked by group, and a missing file changes nothing', async ({
  app,
  page,
}) => {
  const { samples } = await openProduction(app, { events: 150 });
  await expect(groups(app)).toHaveCount(9);
  await expect(groups(app).nth(1)).toContainText(/top\s*\(6\).*±/);
  await expect(app.panel('Cuts')).toBeInViewport();
  await app.shot('production');
  await groups(app).nth(1).click();
  await expect(sample(app, 'tW_2018')).toContainText('2 files');
  await app.shot('production-group');
  await app.button('All groups').click();
  await page.getByRole('searchbox', { name: 'Search samples' }).fill('HT200');
  await expect(sample(app, 'DY_HT200_2017')).toContainText('own cut');

  await app.button('Enlarge HT').click();
  await app.tab('Stacked yields');
  await expect(page.getByRole('figure', { name: 'HT', exact: true })).toContainText('ttV');
  const bins = csvParse(readFileSync(await app.saveFigure('HT', 'CSV'), 'utf8'));
  const ttV = sum(
    samples.filter(({ group }) => group === 'ttV'),
    ({ trees, crossSection, luminosity, sumOfWeights }) =>
      (sum(trees.Events, (row) => row.genWeight * row.puWeight) * crossSection * luminosity) / sumOfWeights,
  );
  expect(sum(bins, (bin) => bin.ttV)).toBeCloseTo(ttV, 6);

  const before = await analysisOf(app);
  await app.button('Edit as a table').click();
  await cell(app, 'files', 28).fill('2018/gone/*.root');
  await cell(app, 'name', 1).click();
  await app.button('Apply').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('row 28, column files');
  await expect(cell(app, 'files', 28)).toBeInViewport();
  await app.shot('table');
  expect(await analysisOf(app)).toEqual(before);
});

test('a hundred samples leave the cuts in reach', async ({ app, page }) => {
  const path = table(app, 'samples.csv', 'name,files,role,group', 100, (at) => [
    `slice_${at}`,
    table(app, `slice_${at}.csv`, 'x,y', 5, (row) => [Math.sin(at + row), Math.cos(at * row)]),
    at < 4 ? 'signal' : 'background',
    `process ${at >> 2}`,
  ]);
  await app.open(path);
  await expect(groups(app)).toHaveCount(10);
  await expect(app.panel('Cuts')).toBeInViewport();
  await app.button('Next groups').click();
  await app.button('Next groups').click();
  await groups(app).last().click();
  await app.button('All 4…').click();
  await page.getByRole('menuitem', { name: 'Data' }).click();
  await expect
    .poll(async () => (await analysisOf(app)).samples.map(({ role }) => role).indexOf('data'))
    .toBe(96);
});

test('recognised variations show their effect, and are added, refused and removed', async ({ app, page }) => {
  await openProduction(app, { processes: 4, events: 150 });
  await expect(app.panel('Variations')).toContainText('pu, jes and unclust');
  await app.button('Edit the variations').click();
  const dialog = page.getByRole('dialog', { name: 'Systematic variations' });
  const row = (name) =>
    dialog.getByRole('row').filter({ has: page.getByRole('textbox', { name: `Name of ${name}` }) });
  await expect(row('jesUp')).toContainText(/6 of 6\s*\+\d/);

  await page.getByRole('textbox', { name: 'Name of a new variation' }).fill('lumi');
  await app.type('Its weight', 'nominal * absent');
  await expect(dialog.getByRole('alert')).toContainText('There is no column absent');
  await app.type('Its weight', 'nominal * 1.025');
  await expect(row('lumi')).toContainText(/\+2.5%\s*\+2.5%/);
  await app.type('The weight of lumi', 'nominal * 0.9');
  await expect(row('lumi')).toContainText(/−10.0%\s*−10.0%/);
  await app.type('The tree of jesUp', 'Events_none');
  await expect(row('jesUp').getByRole('alert')).toContainText('reaches no simulated sample');
  await app.shot('variations');
  await expectAccessible(page, 'the variations');

  // Edits add up while the engine is still busy with the first.
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/api/setVariations', (route) => held.then(() => route.continue()));
  await app.type('Name of lumi', 'scale');
  await app.type('The weight of lumi', 'nominal * 1.5');
  await app.button('Remove unclustUp').click();
  await app.button('Remove unclustDown').click();
  release();
  await expect(row('scale')).toContainText(/\+50.0%\s*\+50.0%/);

  await app.button('Remove all 5').click();
  await expect(app.panel('Variations')).toBeHidden();
  await app.button('Add 6 recognised variations').click();
  await app.button('Remove puDown').click();
  await app.button('Done').click();
  await expect(app.panel('Variations')).toContainText('puUp, jes and unclust');
  await app.button('Edit as a table').click();
  await expect(cell(app, 'year', 8)).toHaveValue('2018');
  await expectAccessible(page, 'the table of samples');
});

test("a column's values become the processes", async ({ app, page }) => {
  test.skip(!hasRealData);
  await app.open(realFile('fair-universe/FAIR_Universe_HiggsML_data.parquet'));
  await app.button('The column that names the processes: by sample').click();
  await app.button('detailed_labels').click();
  await view(app, 'Cut flow');
  await expect(page.getByRole('table', { name: 'Cut flow' })).toContainText(
    /htautau.*diboson.*ttbar.*ztautau/s,
  );
  await app.shot('processes');
  await app.button('Processes by sample').click();
  await expect(page.getByRole('table', { name: 'Cut flow' })).not.toContainText('ztautau');
});
