import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './support/app.ts';
import { writeToyTable } from './support/models.ts';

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
  await expect.poll(() => autosaved(app)?.views['train.search'].forms.bdt.trials).toBe(7);
  await killAndRecover(app);
  await expect(field(app, 'Trials')).toHaveValue('7');
});
