// The Data and Features steps for everyone: by keyboard, for axe-core, and with awkward names.
import { range } from 'd3';
import { csvOf, plantedFrame } from '../unit/features/tables.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { enter, field, sample, table, ticked, view } from './support/exploring.ts';
import { tabTo } from './support/keyboard.ts';
import { train } from './support/models.ts';

const FILE = `it's <b>Δ R & "co" with a name that goes on and on`.replaceAll(/[<>"]/g, (sign) =>
  process.platform === 'win32' ? '_' : sign,
);
const NAMES = {
  real0_exp: '<img src=x onerror=alert(1)>',
  real1_exp: `p_{T} "lead" 'jet' Δφ(ℓℓ) &amp;`,
  xorA: `a very long name ${'that goes on and on '.repeat(6)}to its end`,
};

async function openAwkward(app) {
  const [header, ...lines] = csvOf(plantedFrame({ events: 3000, real: 3, width: 24 }))
    .trim()
    .split('\n');
  const quoted = header.split(',').map((name) => `"${(NAMES[name] ?? name).replaceAll('"', '""')}"`);
  await app.open(table(app, `${FILE}.csv`, `${quoted},constant`, lines.length, (index) => [lines[index], 1]));
}

/** Once the view has settled: axe-core is content, no name became markup, and nothing spills out sideways. */
async function review(app, name, shown) {
  const { page } = app;
  await expect(shown).toBeVisible();
  await expect(page.locator('[aria-busy=true], [role=progressbar]')).toHaveCount(0);
  await expectAccessible(page, name);
  await expect(page.locator('main img, main b')).toHaveCount(0);
  const spilling = await page
    .locator('main, aside, dialog, main section, main header')
    .evaluateAll((boxes) =>
      boxes
        .filter((box) => box.scrollWidth > box.clientWidth + 8)
        .map((box) => box.ariaLabel ?? box.textContent.slice(0, 40)),
    );
  expect.soft(spilling, `What spills in ${name}`).toEqual([]);
  await app.shot(name);
}

test('every view and dialog of the Data step', async ({ app, page }) => {
  await openAwkward(app);
  const dialog = page.getByRole('dialog');
  await enter(app, 'New cut', `\`${NAMES.real1_exp}\` > 0.01`);
  await review(app, 'data-histograms', page.getByRole('figure', { name: NAMES.real0_exp }));
  await app.panel('Histograms').getByRole('searchbox').fill('Δφ');
  await app.button(`Enlarge ${NAMES.real1_exp}`).click();
  await review(app, 'data-enlarged', page.getByRole('figure', { name: NAMES.real1_exp, exact: true }));
  for (const [tab, shown] of [
    ['2D', page.getByRole('figure').first()],
    ['Pairs', page.getByRole('figure').nth(9)],
    ['Rows', page.getByRole('table', { name: 'Rows' })],
    ['Cut flow', page.getByRole('table', { name: 'Cut flow' })],
    ['Findings', page.getByRole('article').first()],
    ['Columns', page.getByRole('grid', { name: 'Columns' })],
  ]) {
    await view(app, tab);
    await review(app, `data-${tab}`, shown);
    if (tab === 'Pairs') await expect(shown).toBeInViewport({ ratio: 1 });
  }
  for (const [name, opener] of Object.entries({
    sample: app.button(`Settings of ${FILE}`),
    label: app.button('Change the label'),
    formula: app.button('Add a formula'),
    rename: app.button('Rename from a list…'),
    column: page.getByRole('gridcell', { name: NAMES.real0_exp }).first(),
  })) {
    await opener.click();
    await review(app, `data-dialog-${name}`, dialog);
    await page.keyboard.press('Escape');
  }
});

test('every view of the Features step', async ({ app, page }) => {
  await openAwkward(app);
  await app.step('Train');
  await train(app);
  await app.step('Features');
  await page.getByRole('gridcell', { name: NAMES.real0_exp, exact: true }).click();
  await review(app, 'features-Ranking', page.getByRole('figure', { name: /^Scores of/ }));
  await view(app, 'Pairs');
  await page.getByRole('gridcell', { name: NAMES.xorA, exact: true }).click();
  await review(app, 'features-Pairs', page.getByRole('figure', { name: / against / }));
  await app.button('Clear').click();
  for (const [tab, panel, button] of [
    ['Pruning', 'Dropped features'],
    ['Correlations', 'Correlation matrix'],
    ['PCA', 'Biplot'],
    ['Network', 'Network'],
    ['Importance', 'Importances', 'Measure importances'],
    ['Selectors', 'AUC against the number of features', 'Select for me'],
    ['Compare', 'Which selector kept what', 'Compare'],
  ]) {
    await view(app, tab);
    if (button) await app.button(button).click();
    await review(app, `features-${tab}`, app.panel(panel));
  }
});

async function press(page, ...keys) {
  for (const key of keys.flat()) await page.keyboard.press(key);
}

const times = (count, key) => Array(count).fill(key);

test('the keyboard cuts on a histogram, and selects, zooms and pins in the plots of features', async ({
  app,
  page,
}) => {
  await openAwkward(app);
  const figure = (name) => page.getByRole('figure', { name, exact: true });
  await tabTo(app.button('Enlarge real0_same'));
  await press(page, 'Enter');
  await tabTo(figure('real0_same'));
  await press(page, 'Space', times(21, 'ArrowRight'), 'Space');
  await expect(field(app, 'Cut 1')).toHaveValue(/^real0_same > -?[\d.]+$/);
  await press(page, 'ControlOrMeta+z', 'Alt+2');

  await tabTo(figure('Features by rank'));
  await press(page, 'Space', times(21, 'ArrowLeft'), 'Space');
  await tabTo(app.button('Only these 12'), 'Shift+Tab');
  await press(page, 'Enter');
  await expect(ticked(app)).toHaveText('12 of 24 features');

  await view(app, 'Correlations');
  await tabTo(figure('Correlation matrix'));
  await press(page, 'ArrowRight', 'ArrowRight', '+', 'Enter');
  await expect(app.panel('2 features highlighted')).toBeVisible();
  await expect
    .poll(() =>
      figure('Correlation matrix')
        .locator('text', { hasText: /^-?−?\d\.\d\d$/ })
        .count(),
    )
    .toBeLessThan(200);

  const everything = [
    times(21, 'ArrowLeft'),
    times(21, 'ArrowUp'),
    'Space',
    times(41, 'ArrowRight'),
    times(41, 'ArrowDown'),
    'Space',
  ];
  for (const [tab, name] of [
    ['PCA', 'Events and features on two principal components'],
    ['Network', 'Network of correlations'],
  ]) {
    await app.button('Clear').press('Enter');
    await view(app, tab);
    await tabTo(figure(name));
    await press(page, ...everything);
    await expect(app.panel('24 features highlighted')).toBeVisible();
  }
  await tabTo(app.button('Pin the highlighted nodes'), 'Shift+Tab');
  await press(page, 'Enter');
  await expect(app.button('Free all pinned nodes')).toBeEnabled();
});

test('300 files are searched, given roles and merged in a few clicks', async ({ app, page }) => {
  const paths = range(300).map((file) =>
    table(app, `${file % 3 ? 'mc' : 'zp'} ${file}.csv`, 'pt,eta', 10, (row) => [
      Math.sin(row + 10 * file),
      Math.cos(row * file),
    ]),
  );
  await app.call('openFiles', { paths, role: 'background' });
  await expect(page.getByRole('status', { name: 'Classes' })).toContainText('No sample is signal');
  const search = page.getByRole('searchbox', { name: 'Search samples' });
  for (const [text, count, item] of [
    ['zp', 100, 'Signal'],
    ['signal', 100, 'Merge into one sample'],
    ['mc', 200, 'Merge into one sample'],
  ]) {
    await search.fill(text);
    if (item === 'Signal') await review(app, 'data-many-files', app.panel('Histograms'));
    await app.button(`All ${count}…`).click();
    await page.getByRole('menuitem', { name: item }).click();
  }
  await expect(sample(app, 'zp 0')).toContainText('1,000 events · 100 files');
  await expect(sample(app, 'mc 1')).toContainText('2,000 events · 200 files');
  await expect(page.getByRole('contentinfo')).toContainText('1,000 signal · 2,000 background');
});
