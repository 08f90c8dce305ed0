import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { field } from './support/exploring.ts';

test.skip(!hasRealData, 'The public data sets are absent.');

const counts = (page) => page.getByRole('table', { name: 'Events in each set' }).getByRole('cell');

test('HIGGS: the guess is confirmed, and m_bb separates best', async ({ app, page }) => {
  await app.open(realFile('higgs/Higgs_data.root'));
  await expect(page.getByRole('status', { name: 'Guesses' })).toContainText('Signal: sig_tree');
  await app.button('Looks right').click();
  await field(app, 'Order').selectOption('By separation');
  await expect(app.panel('Histograms').getByRole('article').first()).toContainText('m_bb');
  await app.shot('data-higgs');

  await app.button('Settings of bkg_tree').click();
  await app.button('Remove sample').click();
  await app.button('Settings of sig_tree').click();
  await app.button('Add a tree').click();
  await page.getByRole('menuitem', { name: 'bkg_tree' }).click();
  await expect(field(app, 'Role of bkg_tree').locator('option:checked')).toHaveText('Background');
});

test('dark matter: backgrounds stack under data points', async ({ app, page }) => {
  const open = (role, ...names) =>
    app.call('openFiles', { role, paths: names.map((name) => realFile(`atlas-dark-matter/${name}.csv`)) });
  await open('signal', 'DM_300');
  for (const name of ['WZ', 'ZZ', 'Z+jets', 'Non-resonant_ll']) await open('background', name);
  await field(app, 'Role of ZZ').selectOption('Data');
  await app.button('Enlarge ETmiss').click();
  await app.tab('Stacked yields');
  await app.button('Log').click();
  await expect(page.getByRole('figure', { name: 'Data / B against ETmiss' })).toBeVisible();
  await expect(page.getByRole('figure', { name: 'ETmiss', exact: true })).toContainText(
    /Non-resonant_ll.*Z\+jets.*WZ.*Signal.*Data/,
  );
  await app.shot('data-stack');
});

test('ATLAS: a finding is undone by its button', async ({ app, page }) => {
  await app.call('openFiles', {
    paths: ['sig', 'bg'].map((name) => realFile(`atlas-higgsml/train_sml_${name}.csv`)),
  });
  await expect(page.getByRole('status', { name: 'Guesses' })).toContainText('-999 is missing');
  await app.tab('Findings');
  const plot = page.getByRole('article', { name: 'DER_mass_MMC' });
  await expect(plot).toContainText('12% missing');
  await app.shot('data-findings');
  await app.button('Treat -999 as a number').click();
  await expect(app.button('Treat -999 as missing')).toBeVisible();
  await expect(plot).not.toContainText('missing');
});

test('the course: a formula gives the label', async ({ app, page }) => {
  await app.open(realFile('course/BDT_16var.txt'));
  await app.button('Choose a label…').click();
  await field(app, 'Label formula').fill('Entry$ % 2 == 0');
  await page.keyboard.press('Enter');
  await app.button('Use this label').click();
  await app.type('Test fraction', 0);
  await expect(counts(page)).toHaveText(['5,000', '0', '5,000', '0']);
  await app.tab('Pairs');
  await expect(app.panel('Pairs').getByRole('figure')).toHaveCount(10);
  await app.shot('data-pairs');
});

test('NanoAOD: a list becomes features, or rows', async ({ app, page }) => {
  await app.open(realFile('root-formats/nanoAOD_2015_CMS_Open_Data_ttbar.root'));
  await expect(app.panel('Histograms').getByRole('figure').first()).toBeVisible();
  await app.shot('data-nanoaod');
  await app.tab('Columns');
  await app.panel('Columns').getByRole('searchbox').fill('Jet_pt');
  await app.button('Make features from Jet_pt').click();
  await expect(page.getByRole('row', { name: /Jet_pt\[1\]/ })).toBeVisible();
  await app.button('More for Jet_pt').click();
  await page.getByRole('menuitem', { name: 'One row for each element' }).click();
  // uproot counts 537 jets in these 200 events.
  await expect(app.panel('Samples')).toContainText('537 objects');
  await app.shot('data-columns');
  await app.button('One row for each event').click();
  await expect(app.panel('Samples')).toContainText('200 events');
});
