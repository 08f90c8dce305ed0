import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse, sum } from 'd3';
import { parseVariation } from '../../src-main/contract/variations.ts';
import { formatEstimate } from '../../src-renderer/theme/format.ts';
import { darkMatter } from '../support/fits.ts';
import { PRODUCTION_VARIATIONS, productionAnalysis, writeProduction } from '../support/production.ts';
import { hasRealData } from '../support/real-data.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { leaderboardRows, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

const rows = (app, panel) => app.panel(panel).getByRole('rowgroup').getByRole('row');
const edgesField = (app) => app.page.getByRole('textbox', { name: 'Edges' });
const fitted = (app) => expect(app.button('pyhf workspace…')).toBeEnabled();
const bins = async (app) => csvParse(readFileSync(await app.saveFigure('Bins', 'CSV'), 'utf8'));

async function showFit(app, learner) {
  const { id } = await app.finish('train', { learner });
  await app.step('Evaluate');
  await app.tab('Fit');
  await fitted(app);
  return id;
}

async function fitProduction(app) {
  const production = await writeProduction(join(app.folder, 'in'), { processes: 8, files: 1, events: 1500 });
  const variations = PRODUCTION_VARIATIONS.map(parseVariation);
  await app.call('edit', { edit: { ...productionAnalysis(production), variations } });
  return showFit(app, 'fisher');
}

test('edges are typed, dragged, nudged, added, removed and undone, and the copied command writes the same fit', async ({
  app,
  page,
}) => {
  const id = await fitProduction(app);
  await expect(rows(app, 'Ranking')).toHaveCount(5);
  await app.shot('fit-production');
  const automatic = await edgesField(app).inputValue();

  await app.type('Edges', '0,3 0,6');
  await expect(page.getByRole('alert')).toContainText('scores between 0 and 1');
  await app.type('Edges', '0.6 0.3');
  await expect(edgesField(app)).toHaveValue('0.3, 0.6');
  await fitted(app);

  const edge = (number) => page.getByRole('slider', { name: `Edge ${number}` });
  await edge(1).press('ArrowRight');
  await expect(edgesField(app)).toHaveValue('0.302, 0.6');
  await fitted(app);
  async function drag(number, by) {
    const { x, y, width, height } = await edge(number).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + by, y + height / 2, { steps: 3 });
    await page.mouse.up();
  }
  await drag(2, 25);
  await expect(edgesField(app)).toHaveValue(/^0.302, 0.[6-8]\d+$/);
  await fitted(app);
  await drag(1, -400);
  await expect(edgesField(app)).toHaveValue(/^0.[6-8]\d+$/);
  await fitted(app);
  const { x, y } = await edge(1).boundingBox();
  await page.mouse.click(x - 40, y + 20);
  await expect(edge(2)).toBeVisible();
  await fitted(app);

  await rows(app, 'Signals').filter({ hasText: 'tHq' }).click();
  await expect(app.panel('Ranking')).toContainText('tHq without');
  await fitted(app);
  const { signals } = await app.call('binnedFit', { id });
  await expect(rows(app, 'Signals').nth(1)).toContainText(
    formatEstimate(signals[1].significance, signals[1].significanceError),
  );
  const path = join(app.folder, 'fit.json');
  await app.button('pyhf workspace…').click();
  await app.choose(path);
  await expect(page.getByText('Wrote fit.json, fit.ttH.json and fit.tHq.json.')).toBeVisible();
  const written = readFileSync(path, 'utf8');
  const [signal] = JSON.parse(written).channels[0].samples;
  expect([signal.name, signal.data]).toEqual(['tHq', (await bins(app)).map(({ tHq }) => Number(tHq))]);
  const command = await app.copyCommand(app.panel('Binned fit'));
  shell(app, command.replace('fit.json', 'again.json'));
  expect(readFileSync(join(app.folder, 'again.json'), 'utf8')).toBe(written);

  await app.button('Automatic bins').click();
  await expect(edgesField(app)).toHaveValue(automatic);
  await expect(page.getByText('Wrote fit.json')).toBeHidden();
  await app.call('undo');
  await expect(page.getByRole('slider')).toHaveCount(2);
});

test('signal-like data stay out of the plot and its CSV unless they are unblinded', async ({ app, page }) => {
  await fitProduction(app);
  await app.type('Edges', '0.22, 0.26, 0.5');
  await expect(page.getByRole('slider')).toHaveCount(3);
  await fitted(app);
  const blinded = (await bins(app)).map(({ Data }) => Data);
  expect(Number(blinded[0])).toBeGreaterThan(0);
  expect(blinded.at(-1)).toBe('');

  await app.button('Unblind…').click();
  await app.button('Unblind', page.getByRole('dialog')).click();
  await expect(app.panel('Bins')).not.toContainText('Blinded');
  await fitted(app);
  expect(sum(await bins(app), ({ Data }) => Data)).toBeGreaterThan(sum(blinded));
  await app.shot('fit-unblinded');
  await expectAccessible(page, 'the fit');
  await app.button('Blind again').click();
  await expect(app.panel('Bins')).toContainText('Blinded');
  await fitted(app);
  expect((await bins(app)).map(({ Data }) => Data)).toEqual(blinded);
});

test('the fit and the ranking by it appear once there are yields, and follow them', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder));
  await app.finish('train', { learner: 'tree', settings: { depth: 1 } });
  await app.finish('train', { learner: 'fisher' });
  await app.step('Evaluate');
  await app.tab('Cut');
  await expect(page.getByRole('radio', { name: 'Fit' })).toBeHidden();
  await app.type('Expected signal', 20);
  await expect(page.getByRole('radio', { name: 'Fit' })).toBeAttached();

  await app.step('Train');
  await app.button('By significance').click();
  const significances = async () =>
    (await leaderboardRows(app).locator('[role=gridcell]:nth-child(2)').allTextContents()).map(parseFloat);
  await expect.poll(async () => (await significances()).every((z) => z > 0)).toBe(true);
  const [best, worst] = await significances();
  expect(best).toBeGreaterThan(worst);
  await app.shot('fit-leaderboard');
  await app.call('edit', { edit: { evaluation: { expected: { signal: 40, background: null } } } });
  await expect.poll(async () => (await significances())[0] / best).toBeCloseTo(2, 0.7);
});

test('the dark-matter signals have their limits drawn against their mass', async ({ app }) => {
  test.skip(!hasRealData);
  await app.call('openFiles', { paths: darkMatter(['DM_800', 'DM_300']), role: 'signal' });
  await app.call('openFiles', {
    paths: darkMatter(['Non-resonant_ll', 'WZ', 'Z+jets', 'ZZ']),
    role: 'background',
  });
  const { signals } = await app.call('binnedFit', { id: await showFit(app, 'bdt') });
  await app.shot('fit-dark-matter');
  const drawn = csvParse(readFileSync(await app.saveFigure('Expected limit', 'CSV'), 'utf8'));
  expect(drawn.slice(0, 2).map((row) => Object.values(row).slice(1, 3).map(Number))).toEqual(
    [300, 800].map((mass) => [mass, signals.find(({ name }) => name === `DM_${mass}`).limit]),
  );
});
