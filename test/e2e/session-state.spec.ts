import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { leaderboardRows, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

async function fromMenu({ page }, name) {
  await page.getByRole('navigation').getByRole('button', { name: 'File' }).click();
  await page.getByRole('menuitem', { name }).click();
}

const field = (app, name) => app.page.getByRole('textbox', { name, exact: true });
const search = (app) => app.page.getByRole('searchbox').last();

async function save(app) {
  await app.page.keyboard.press('ControlOrMeta+s');
  await app.choose('mine');
  await expect(app.page).toHaveTitle('mine.separatrix – Separatrix');
}

function autosaved(app) {
  const cache = join(app.folder, '.cache');
  const found = readdirSync(cache, { recursive: true }).filter((name) => name.endsWith('autosave.json'));
  const path = found.map((name) => join(cache, name)).find(existsSync);
  return path && JSON.parse(readFileSync(path, 'utf8'));
}

async function killAndRecover(app) {
  process.kill(app.engine.pid, 'SIGKILL');
  app.expectedErrors = /status of 400|net::ERR/;
  await app.restart();
  await app.button('Recover').click();
}

test('what was typed is saved with the session, gone with it, and back after a kill', async ({
  app,
  page,
}) => {
  const toy = writeToyTable(app.folder, { rows: 600 });
  await app.open(toy);
  await search(app).fill('mass');
  await app.step('Train');
  await app.tab('Tuning');
  await app.type('Trials', 3);
  await app.type('Values of Depth', '2, 3');
  await app.button('Tune').click();
  await expect(app.button('Train with the best')).toBeEnabled();
  await save(app);

  await fromMenu(app, 'New session');
  await app.open(toy);
  await expect(search(app)).toHaveValue('');
  await app.step('Train');
  await app.tab('Tuning');
  await expect(field(app, 'Trials')).toHaveValue('30');

  await app.call('openSession', { path: join(app.folder, 'mine.separatrix') });
  await expect(field(app, 'Trials')).toHaveValue('3');
  await expect(field(app, 'Values of Depth')).toHaveValue('2, 3');
  await expect(app.button('Train with the best')).toBeEnabled();
  await expect(app.button('Re-run')).toBeHidden();
  await app.step('Data');
  await expect(search(app)).toHaveValue('mass');
  await app.step('Train');
  await expect(page).toHaveTitle('mine.separatrix – Separatrix');

  await app.type('Trials', 7);
  await expect(page).toHaveTitle('• mine.separatrix – Separatrix');
  await expect.poll(() => autosaved(app)?.views['train.search']?.forms.bdt?.trials).toBe(7);
  await killAndRecover(app);
  await expect(field(app, 'Trials')).toHaveValue('7');
});

const trialCount = async (app) =>
  Number(await app.page.getByRole('grid', { name: 'Trials' }).getAttribute('aria-rowcount')) - 1;

test('a stopped search outlasts a kill, its own best, a reload and a new cut', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder, { rows: 600 }));
  await app.step('Train');
  await app.tab('Tuning');
  await app.type('Trials', 1000);
  await app.button('Tune').click();
  await expect
    .poll(() => autosaved(app)?.runs.at(-1)?.points.length, { timeout: 30_000 })
    .toBeGreaterThan(10);
  const shown = await trialCount(app);
  await killAndRecover(app);
  await expect(app.button('Resume')).toBeVisible();
  const kept = await trialCount(app);
  expect(kept).toBeGreaterThanOrEqual(shown);

  await app.button('Train with the best').click();
  await expect(leaderboardRows(app)).toHaveCount(1);
  await app.tab('Tuning');
  await expect(app.button('Resume')).toBeVisible();
  await page.reload();
  await expect(app.button('Resume')).toBeVisible();
  expect(await trialCount(app)).toBe(kept);

  await app.call('edit', { edit: { cuts: [{ expression: 'x > -1', enabled: true }] } });
  await expect(app.button('Train with the best')).toBeDisabled();
  expect(await trialCount(app)).toBe(kept);
  await app.shot('tuning-stopped-stale');
});

test('a grid searches every ticked setting', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder, { rows: 300 }));
  await app.step('Train');
  await app.tab('Tuning');
  await app.tab('Grid');
  const ticked = await app.panel('Settings to search').getByRole('checkbox', { checked: true }).count();
  await app.button('Tune').click();
  await expect(app.button('Train with the best')).toBeEnabled({ timeout: 30_000 });
  expect([ticked, await trialCount(app)]).toEqual([5, 2 ** 5]);
  await expect(page.getByRole('grid', { name: 'Trials' }).getByRole('columnheader')).toHaveCount(2 + ticked);
});

test('Auto says that it was cancelled, and the next session knows nothing of it or of the Apply panel', async ({
  app,
  page,
}) => {
  const toy = writeToyTable(app.folder, { rows: 20_000 });
  await app.open(toy);
  await app.step('Export');
  await app.button('Choose files…').click();
  await app.choose(toy);
  const toScore = app.panel('Apply to new files').getByRole('textbox', { name: 'File 1' });
  await expect(toScore).toHaveValue(toy);
  await app.step('Train');
  await app.button('Auto').click();
  const account = app.panel('Automatic analysis');
  await expect(account).toContainText('Try models', { timeout: 30_000 });
  await app.button('Cancel', account).click();
  await expect(account).toContainText('Auto was cancelled');
  await app.shot('auto-cancelled');

  await app.call('newSession');
  await app.open(toy);
  await app.step('Train');
  await app.tab('Automatic');
  await expect(account.getByRole('listitem')).toHaveCount(0);
  await expect(page.getByText('Auto was cancelled')).toBeHidden();
  await app.step('Export');
  await expect(app.button('Choose files…')).toBeVisible();
  await expect(toScore).toBeHidden();
});

test('a dropped file is still there after Recover, and after the app has ended', async ({ app, page }) => {
  test.skip(!hasRealData);
  await app.drop(realFile('cms-jagged/ww.root'), realFile('cms-jagged/qcd.root'));
  await expect(page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();
  await expect.poll(() => autosaved(app)).toBeDefined();
  const read = autosaved(app).tables.flatMap(({ parts }) => parts.flatMap(({ columns }) => columns));
  expect(read.map(({ name }) => name)).not.toContain('Jet_Px');
  await killAndRecover(app);
  await expect(page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();
  expect(await app.call('sourceChanges')).toEqual([]);
  await app.call('edit', { edit: { formulas: [{ name: 'lead', expression: 'Jet_Px[0]' }] } });
  expect(await app.call('histograms', { columns: ['lead'], bins: 10 })).not.toEqual([null]);

  const command = await app.call('commandLine', { kind: 'inspect', options: {} });
  await save(app);
  await app.restart();
  expect(shell(app, command).samples).toHaveLength(2);
});
