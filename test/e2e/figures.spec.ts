import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { randomNormal } from 'd3';
import { randomStream } from '../../src-main/numerics/random.ts';
import { cli } from '../support/cli.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { enter, table, view } from './support/exploring.ts';

const STYLE = { experiment: 'LAB', status: 'Preliminary', energy: '13.6', luminosity: '138' };
const CAPTIONS = [
  { column: 'met', title: 'p_{T}^{miss}', unit: 'GeV' },
  { column: 'dr', title: '$\\Delta R(\\ell, \\bar{b}_1)$', unit: '' },
];

/** The data are a fifth above the backgrounds. */
async function openProcesses(app) {
  const normal = randomNormal.source(randomStream(1, 'figures'))();
  const file = (name, count, shift) =>
    table(app, `${name}.csv`, 'met,dr,jet_eta', count, () => {
      const common = normal();
      return [100 + 20 * (common + shift), 2 + 0.3 * (normal() + common - shift), normal() * (1 - shift / 4)];
    });
  const rows = [
    ['ttH', file('s', 1000, 1), 'signal', 100, 't#bar{t}H'],
    ['Z #rightarrow #mu#mu', file('z', 2000, 0), 'background', 3000],
    ['<b>W</b>_jets', file('w', 2000, 0), 'background', 2000],
    ['data', file('d', 6000, 0), 'data', ''],
  ];
  await app.open(table(app, 'samples.csv', 'name,files,role,cross_section,group', 4, (at) => rows[at]));
}

async function saved(app, title, format) {
  const path = await app.saveFigure(title, format);
  const shots = process.env.SEPARATRIX_SHOTS;
  if (shots) copyFileSync(path, join(shots, `saved-${title.replaceAll(' ', '-')}.${format.toLowerCase()}`));
  return readFileSync(path);
}

const wordsIn = (svg) =>
  [...String(svg).matchAll(/<text.*?<\/text>/gs)].map(([text]) =>
    text.replaceAll(/<.*?>/g, '').replaceAll('\u00a0', ' '),
  );

test('a label that is being typed outlasts an edit of another part', async ({ app, page }) => {
  await openProcesses(app);
  await app.button('Enlarge met').click();
  await app.button('Save met').click();
  await page.getByRole('menuitem', { name: 'Label and size…' }).click();
  const field = (name) => page.getByRole('textbox', { name, exact: true });
  await field('Experiment').fill('LAB');
  await app.call('edit', { edit: { figures: { ...STYLE, experiment: '' } } });
  await expect(field('Energy')).toHaveValue(STYLE.energy);
  await expect(field('Experiment')).toHaveValue('LAB');
});

test('a label and a size are set once, reach every format, and are kept with the session', async ({
  app,
  page,
}) => {
  await openProcesses(app);
  await app.call('edit', { edit: { captions: CAPTIONS } });
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.button('Enlarge met').click();
  await app.tab('Stacked yields');
  await app.button('Save met').click();
  await page.getByRole('menuitem', { name: 'Label and size…' }).click();
  await enter(app, 'Status', STYLE.status);
  for (const part of ['Experiment', 'Energy', 'Luminosity']) await app.type(part, STYLE[part.toLowerCase()]);
  await page.getByRole('combobox', { name: 'Size' }).selectOption('One column');
  await app.type('Height in mm', 5);
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('from 50 to 400');
  await app.type('Height in mm', 100);
  await expect(page.getByRole('img', { name: 'The figure as it is saved' })).toHaveJSProperty(
    'naturalHeight',
    378,
  );
  await app.shot('figure-dialog');
  await expectAccessible(page, 'the label and size');
  await app.button('Done').click();

  const frame = page.getByRole('figure', { name: 'p_{T}^{miss} [GeV]', exact: true });
  const box = await frame.boundingBox();
  const svg = String(await saved(app, 'met', 'SVG'));
  expect(svg).toMatch(/^<svg[^>]* width="86mm" height="100mm"/);
  expect(svg, 'type at its true size').toContain('scale(1)');
  expect(wordsIn(svg)).toEqual(
    expect.arrayContaining([
      'LAB',
      'Preliminary',
      '√s = 13.6 TeV, 138 fb−1',
      'pTmiss [GeV]',
      'Z → μμ',
      '&lt;b&gt;W&lt;/b&gt;_jets',
      '0.5',
      '1.5',
    ]),
  );
  const png = await saved(app, 'met', 'PNG');
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1016, 1181]);
  expect((await saved(app, 'met', 'PDF')).toString('latin1')).toMatch(/MediaBox \[0 0 243\.7\d* 283\.4\d*\]/);
  await expect.poll(() => frame.boundingBox()).toEqual(box);
  await app.shot('figure-stack');

  const path = join(app.folder, 'paper.separatrix');
  await app.call('saveSession', { path, overwrite: true });
  await app.call('newSession');
  await app.call('openSession', { path });
  await expect(frame).toBeVisible();
  expect(String(await saved(app, 'met', 'SVG'))).toMatch(/^<svg[^>]* width="86mm".*>LAB</s);
});

test("a saved figure is the same whatever is highlighted, pointed at or the window's theme", async ({
  app,
  page,
}) => {
  await openProcesses(app);
  await app.call('edit', { edit: { captions: CAPTIONS, figures: { size: { width: 100, height: 90 } } } });
  await app.step('Features');
  await view(app, 'Correlations');
  const matrix = page.getByRole('figure', { name: 'Correlation matrix' });
  await expect(matrix).toContainText('met');
  const title = await matrix.evaluate((plot) => plot.closest('section').ariaLabel);
  const plain = String(await saved(app, title, 'SVG'));
  expect(wordsIn(plain)).toEqual(expect.arrayContaining(['pTmiss', 'jet_eta']));
  expect(plain).not.toMatch(/Highlighted|Ticked/);

  await page.emulateMedia({ colorScheme: 'dark' });
  await matrix.click({ position: { x: 150, y: 250 } });
  await expect(matrix.locator('path[stroke="#f89c20"]').last()).toHaveAttribute('d', /M/);
  expect(String(await saved(app, title, 'SVG'))).toBe(plain);
});

test("every step's figures take the label and the size, and the report takes the label", async ({
  app,
  page,
}) => {
  await openProcesses(app);
  const { id } = await app.finish('train');
  const size = { width: 120, height: 100 };
  const { runs } = await app.call('edit', { edit: { captions: CAPTIONS, figures: { ...STYLE, size } } });
  expect(runs.find((run) => run.id === id).stale).toBe(false);

  const places = [
    ['Data', 'Histograms'],
    ['Data', '2D'],
    ['Evaluate', 'Overview'],
    ...(process.env.SEPARATRIX_SHOTS
      ? [
          ['Data', 'Pairs'],
          ['Features', 'Network'],
          ['Evaluate', 'Inside'],
          ['Evaluate', 'Fit'],
        ]
      : []),
  ];
  for (const [step, tab] of places) {
    await app.step(step);
    await view(app, tab);
    await expect(page.getByRole('figure').first()).toBeVisible();
    await app.settled();
    const figures = page.locator('section:has(> div > .holder)');
    for (const title of await figures.evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel))) {
      const svg = await saved(app, title, 'SVG');
      expect(String(svg), title).toMatch(/^<svg[^>]* width="120mm" height="100mm"/);
      expect(wordsIn(svg), title).toContain('LAB');
      if (process.env.SEPARATRIX_SHOTS) await saved(app, title, 'PDF');
    }
  }

  await view(app, 'Overview');
  const pdf = (await saved(app, 'Scores', 'PDF')).toString('latin1');
  expect(new Set(pdf.match(/BaseFont \S+/g)), "the cut's label too").toEqual(new Set(['BaseFont /Inter']));

  const line = await app.call('commandLine', { kind: 'outputs', options: { model: id } });
  expect(line).toContain('--plot-label experiment=LAB --plot-label status=Preliminary');
  const report = join(app.folder, 'report.html');
  const labels = Object.entries(STYLE).map((pair) => pair.join('='));
  const { status, stderr } = cli(
    'train',
    '--samples',
    join(app.folder, 'samples.csv'),
    '--model',
    'fisher',
    '--report',
    report,
    '--plot-label',
    ...labels,
    '--plot-title',
    'met=p_{T}^{miss} [GeV]',
  );
  expect(status, stderr).toBe(0);
  const reader = await page.context().newPage();
  await reader.goto(pathToFileURL(report).href);
  const figures = reader.locator('.holder');
  await expect(figures.first()).toContainText('LAB');
  await expect(figures.filter({ hasNotText: 'Preliminary' })).toHaveCount(0);
  await expect(reader.getByRole('heading', { name: /^p ?T ?miss \[GeV\]/ }).locator('sup')).toHaveText(
    'miss',
  );
  if (process.env.SEPARATRIX_SHOTS)
    await reader.screenshot({
      path: join(process.env.SEPARATRIX_SHOTS, 'figure-report.png'),
      fullPage: true,
    });
});
