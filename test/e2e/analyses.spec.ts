// Whole analyses, by clicks alone, with the numbers on the screen checked against ones worked out apart.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { autoType, csvParse, sum } from 'd3';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { enter, field, sample, ticked, view } from './support/exploring.ts';
import { train } from './support/models.ts';
import { shell } from './support/shell.ts';

const readCsv = (path) => csvParse(readFileSync(path, 'utf8'), autoType);

async function openFolder(app, folder, names) {
  await app.button('Open files').click();
  await expect(app.page.getByRole('button', { name: 'Parent folder' })).toBeEnabled();
  await app.type('File name or path', `${realFile(folder)}/`);
  for (const name of names) await app.page.getByRole('checkbox', { name, exact: true }).check();
  await app.button('Open', app.page.getByRole('dialog')).click();
  await expect(app.page.getByRole('status', { name: 'Guesses' })).toBeVisible();
}

async function addCut(app, expression) {
  await enter(app, 'New cut', expression);
  await expect(field(app, 'New cut')).toHaveValue('');
}

/** The numbers in a cell agree with these to their last printed digit. */
async function expectNumbers(cell, expected) {
  await expect(async () => {
    const shown = (await cell.innerText()).replaceAll(',', '').match(/\d+(\.\d+)?/g);
    expected.forEach((value, at) =>
      expect(Number(shown[at])).toBeCloseTo(value, shown[at].split('.')[1]?.length ?? 0),
    );
  }).toPass({ timeout: 20_000 });
}

async function flowCell(app, step, column) {
  const flow = app.page.getByRole('table', { name: 'Cut flow' });
  await expect(flow.getByRole('columnheader', { name: column, exact: true })).toBeVisible();
  const titles = (await flow.getByRole('columnheader').allInnerTexts()).map((title) => title.trim());
  return flow
    .getByRole('row')
    .nth(step + 1)
    .getByRole('cell')
    .nth(titles.indexOf(column) - 1);
}

/** Equation 20 of Cowan's "Discovery sensitivity for a counting experiment with background uncertainty". */
function significance(s, b, variance) {
  const first = (s + b) * Math.log(((s + b) * (b + variance)) / (b * b + (s + b) * variance));
  return Math.sqrt(2 * (first - ((b * b) / variance) * Math.log(1 + (variance * s) / (b * (b + variance)))));
}

test('the example: from 295 features to a named dozen', async ({ app, page }) => {
  await app.open();
  await app.button('Rank features').click();
  await expect(ticked(app)).toHaveText('295 of 295 features');
  await view(app, 'Network');
  await app.button(/^Keep the best of every cluster/).click();
  await expect(ticked(app)).not.toHaveText('295 of 295 features');
  await app.type('Keep only this many of the best ranked', 12);
  await expect(ticked(app)).toHaveText('12 of 295 features');
  await app.type('Name of the set', 'A dozen');

  // They are of different clusters, so no two are linked.
  const threshold = Number(await page.getByRole('slider', { name: 'Link above' }).inputValue());
  await view(app, 'Correlations');
  await page.getByRole('checkbox', { name: 'Ticked only' }).check();
  const rows = readCsv(await app.saveFigure('Correlation matrix', 'CSV'));
  const pairs = rows.flatMap((row, at) => rows.columns.slice(1, at + 1).map((name) => Math.abs(row[name])));
  expect(pairs).toHaveLength(66);
  expect(Math.max(...pairs)).toBeLessThanOrEqual(threshold);
  await app.shot('features-dozen');

  await app.button('Go on to train').click();
  await train(app);
  await expect(page.getByRole('main')).toContainText('12 features');
});

test.describe('on public data', () => {
  test.skip(!hasRealData, 'The public data sets are absent.');

  test('ATLAS dark matter: two signals and four backgrounds, to a cut and its significance', async ({
    app,
    page,
  }) => {
    const [signals, backgrounds] = [
      ['DM_300', 'DM_800'],
      ['Non-resonant_ll', 'WZ', 'Z+jets', 'ZZ'],
    ];
    const names = [...signals, ...backgrounds];
    const pathOf = (name) => realFile(`atlas-dark-matter/${name}.csv`);
    const selected = (name) =>
      readCsv(pathOf(name))
        .map((row, entry) => ({ ...row, entry }))
        .filter(({ N_bjets, mll }) => N_bjets === 0 && mll > 76 && mll < 106);
    const yieldOf = (events) => sum(events, ({ totalWeight }) => totalWeight);
    const varianceOf = (events) => sum(events, ({ totalWeight }) => totalWeight ** 2);

    await openFolder(
      app,
      'atlas-dark-matter',
      names.map((name) => `${name}.csv`),
    );
    await expect(page.getByRole('status', { name: 'Guesses' })).toContainText('Signal: DM_300 and DM_800.');
    await app.button('Looks right').click();
    await addCut(app, 'N_bjets == 0');
    await addCut(app, 'mll > 76 && mll < 106');
    await field(app, 'Split').selectOption('By expression');
    await expect(field(app, 'Test if')).toHaveValue('Entry$ % 3 == 0');

    await view(app, 'Cut flow');
    const background = backgrounds.flatMap(selected);
    expect(background.some(({ totalWeight }) => totalWeight < 0)).toBe(true);
    for (const name of names) {
      const events = selected(name);
      const left = (100 * yieldOf(events)) / yieldOf(readCsv(pathOf(name)));
      const z = signals.includes(name)
        ? [significance(yieldOf(events), yieldOf(background), varianceOf(background))]
        : [];
      await expectNumbers(await flowCell(app, 2, name), [
        yieldOf(events),
        Math.sqrt(varianceOf(events)),
        events.length,
        left,
        ...z,
      ]);
    }
    await app.shot('dark-matter-flow');

    await view(app, 'Histograms');
    await app.button('Enlarge ETmiss').click();
    await app.tab('Stacked yields');
    await expect(page.getByRole('figure', { name: 'ETmiss', exact: true })).toContainText(
      /ZZ.*DM_300.*DM_800/,
    );
    await app.shot('dark-matter-stack');

    await app.step('Train');
    await train(app);
    await app.step('Evaluate');
    await view(app, 'Cut');
    await app.type('Score at least', 0.5);
    await expect(app.panel('Yields')).toContainText('At 0.5');
    await app.step('Export');
    await app.button('Save model…').click();
    await app.choose(join(app.folder, 'model.json'));
    await expect(page.getByText('Saved as')).toBeVisible();

    // The test events that pass, scaled to the whole sample.
    const passing = (name) => {
      shell(app, `separatrix apply model.json '${pathOf(name)}' --out scores.csv`);
      const scores = readCsv(join(app.folder, 'scores.csv'));
      const events = selected(name);
      const held = events.filter(({ entry }) => entry % 3 === 0);
      const scale = yieldOf(events) / yieldOf(held);
      const passed = held.filter(({ entry }) => scores[entry].score >= 0.5);
      // It is at least that of one event.
      const variance = Math.max(varianceOf(passed), varianceOf(held) / held.length);
      return { value: yieldOf(passed) * scale, variance: variance * scale ** 2 };
    };
    const kept = Object.fromEntries(['DM_300', ...backgrounds].map((name) => [name, passing(name)]));
    await app.step('Evaluate');
    const rowsOf = (name) => app.panel('Yields').getByRole('row').filter({ hasText: name });
    for (const [name, { value, variance }] of Object.entries(kept))
      await expectNumbers(rowsOf(name).first().getByRole('cell').filter({ hasText: '±' }).first(), [
        value,
        Math.sqrt(variance),
      ]);
    const left = (key) => backgrounds.reduce((total, name) => total + kept[name][key], 0);
    await expectNumbers(rowsOf('DM_300').last().getByRole('cell').last(), [
      significance(kept.DM_300.value, left('value'), left('variance')),
    ]);
  });

  test('CMS: lists of jets and muons become formulas, cuts and features', async ({ app, page }) => {
    await openFolder(app, 'cms-jagged', ['qcd.root', 'single_top.root', 'ww.root']);
    await app.button('Looks right').click();
    for (const [name, role] of [
      ['single_top', 'Signal'],
      ['qcd', 'Background'],
      ['ww', 'Background'],
    ]) {
      await field(app, `Role of ${name}`).selectOption(role);
      await app.settled();
    }
    await expect(page.getByRole('status', { name: 'Lists' })).toContainText('23 lists');
    await expect(sample(app, 'qcd')).toContainText(/Weights leave \d+ effective/);
    await app.shot('cms-opened');

    for (const [name, expression] of [
      ['muon_pt', 'hypot(Muon_Px[0], Muon_Py[0])'],
      ['jet_pt', 'hypot(Jet_Px, Jet_Py)'],
      ['HT', 'Sum$(jet_pt)'],
    ]) {
      await app.button('Add a formula').click();
      await page.getByRole('textbox', { name: 'Name' }).fill(name);
      await enter(app, 'Expression', expression);
      await expect(app.button(`Edit formula ${name}`)).toBeVisible();
    }
    for (const cut of ['muon_pt > 25', 'Sum$(jet_pt > 40) >= 1', 'Jet_btag > 1.74']) await addCut(app, cut);

    // Yields and events after each cut, from uproot and Awkward Array.
    const expected = {
      single_top: [
        [311.623, 5684],
        [290.495, 5278],
        [263.8901, 4797],
        [166.9431, 3016],
      ],
      qcd: [
        [79160.5029, 142],
        [6014.8192, 16],
        [1676.4996, 12],
      ],
      ww: [
        [229.9496, 4580],
        [212.9971, 4214],
        [109.4636, 2150],
        [7.5958, 159],
      ],
    };
    await view(app, 'Cut flow');
    for (const [name, steps] of Object.entries(expected)) {
      for (const [step, [weight, events]] of steps.entries()) {
        const cell = await flowCell(app, step, name);
        await expectNumbers(cell, [weight]);
        await expect(cell).toContainText(`${events.toLocaleString('en')} raw`);
      }
    }
    await expect(sample(app, 'qcd')).toContainText(/\b0 events/);

    await view(app, 'Columns');
    await app.button('Make features from Jet_E').click();
    await view(app, 'Rows');
    for (const [column, value] of [
      ['muon_pt', 35.30141],
      ['HT', 108.62501],
      ['Jet_E_0', 69.68597],
    ]) {
      await app.panel('Rows').getByRole('searchbox').fill(column);
      const rows = page.getByRole('table', { name: 'Rows' });
      await expect(rows.getByRole('columnheader').last()).toHaveText(column);
      await expectNumbers(rows.getByRole('row').nth(1).getByRole('cell').last(), [value]);
    }

    await app.button('Rank features').click();
    await expect(page.getByRole('grid', { name: 'Ranking' })).toContainText('HT');
    await app.button('Go on to train').click();
    await train(app);
  });
});
