import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { inflateSync } from 'node:zlib';
import { sum } from 'd3-array';
import { expect, test } from './support/app.ts';
import { enter, field, table } from './support/exploring.ts';

const wobble = (index, turn) => Math.sin(index * turn) + Math.sin(index * index * turn);

/** Weights that add up to 200. */
const events = (app) =>
  table(app, 'events.csv', 'EventId,x,y,weight,label', 400, (index) => [
    1000 + index,
    wobble(index, 1.1) + (index % 2),
    wobble(index, 2.3),
    [0.25, 0.5, 0.75, 0.5][(index >> 1) % 4],
    index % 2,
  ]);
const analysis = async (app) => (await app.call('edit', { edit: {} })).analysis;

test('ticking the weight or the ID in the grid takes no role away', async ({ app, page }) => {
  await app.open(events(app));
  await page.getByRole('combobox', { name: 'Show' }).selectOption({ label: 'All columns' });
  const box = (name) => page.getByRole('checkbox', { name: `Use ${name} as a feature` });
  const roles = { weight: 'weight', eventId: ['EventId'], label: { column: 'label' } };
  await box('weight').check();
  await box('EventId').check();
  await expect
    .poll(() => analysis(app))
    .toMatchObject({ ...roles, features: ['x', 'y', 'weight', 'EventId'] });
  await box('weight').uncheck();
  await expect.poll(() => analysis(app)).toMatchObject({ ...roles, features: ['x', 'y', 'EventId'] });
  await expect(box('label')).toHaveCount(0);
});

test('the column dialog saves all of its fields or none', async ({ app, page }) => {
  await app.open(events(app));
  const before = await analysis(app);
  await app.tab('Columns');
  await page
    .getByRole('gridcell', { name: /^x/ })
    .first()
    .click({ position: { x: 30, y: 10 } });
  await page.getByRole('textbox', { name: 'Unit' }).fill('GeV');
  await app.type('Name', 'y');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('already has a column');
  expect(await analysis(app)).toEqual(before);
  await app.type('Name', 'mass');
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await analysis(app)).captions).toEqual([{ column: 'mass', title: '', unit: 'GeV' }]);
  await page.keyboard.press('Control+z');
  await expect.poll(() => analysis(app)).toEqual(before);
});

test("a sample's settings are one edit on Save, and none on Cancel", async ({ app, page }) => {
  await app.open(events(app));
  const before = await analysis(app);
  const dialog = page.getByRole('dialog');
  for (const answer of ['Cancel', 'Save']) {
    expect(await analysis(app)).toEqual(before);
    await app.button('Settings of events').click();
    await app.type('Name', 'mc');
    await page.getByRole('textbox', { name: 'Factor' }).fill('three');
    await app.button('Save').click();
    await expect(dialog).toContainText('Correct the marked field');
    await page.getByRole('textbox', { name: 'Factor' }).fill('3');
    await app.shot('sample-settings');
    await app.button(answer, dialog).click();
    await expect(dialog).toBeHidden();
  }
  expect((await analysis(app)).samples).toMatchObject([{ name: 'mc', scale: { factor: 3 } }]);
  expect((await app.call('undo')).analysis).toEqual(before);
});

test('Ctrl+Z undoes a cut that was just added, and text that is being typed', async ({ app, page }) => {
  await app.open(events(app));
  await enter(app, 'New cut', 'x > 0');
  await expect(field(app, 'Cut 1')).toBeVisible();
  await page.keyboard.press('Control+z');
  await expect(field(app, 'Cut 1')).toBeHidden();
  await page.keyboard.press('Control+Shift+z');
  await expect(field(app, 'Cut 1')).toBeVisible();
  await page.keyboard.type('12');
  await page.keyboard.press('Control+z');
  await expect(field(app, 'New cut')).not.toHaveValue('12');
  expect((await analysis(app)).cuts).toHaveLength(1);
});

test('the chooser knows the home folder, and adds a missing ending', async ({ app, page }) => {
  const folder = `~/${relative(homedir(), app.folder)}`;
  events(app);
  await app.open(`${folder}/events.csv`);
  await app.button('Save events').click();
  await page.getByRole('menuitem', { name: 'As Parquet…' }).click();
  await app.choose(`${folder}/run_1.5`);
  await expect.poll(() => existsSync(join(app.folder, 'run_1.5.parquet'))).toBe(true);
});

test("a PDF ends a long axis title at the frame's edge", async ({ app }) => {
  const title = 'Missing transverse momentum';
  await app.open(events(app));
  await app.call('edit', { edit: { captions: [{ column: 'x', title, unit: 'GeV' }] } });
  await app.button('Enlarge x').click();
  const edge = await app.page
    .getByRole('figure')
    .getByText(title)
    .evaluate((text) => Number(text.getAttribute('x')) + text.getCTM().e);
  const pdf = readFileSync(await app.saveFigure('x', 'PDF'), 'latin1');

  // Glyphs are four hexadecimal digits each, and the font lists their widths in thousandths of its size.
  const widths = new Map([...pdf.matchAll(/(\d+) \[(\d+)\]/g)].map(([, id, width]) => [+id, +width]));
  const page = String(inflateSync(Buffer.from(/stream\n(.*?)\nendstream/s.exec(pdf)[1], 'latin1')));
  const [, start, glyphs] = /(\S+) \S+ Tm\n<([0-9a-f]{132})> Tj/.exec(page);
  const width = 0.012 * sum(glyphs.match(/.{4}/g), (id) => widths.get(parseInt(id, 16)));
  expect(Math.abs(Number(start) + width - edge)).toBeLessThan(1);
});
