import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { testAuc, train, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test('the example goes from the start page to a saved model', async ({ app, page }) => {
  await app.shot('start');
  await app.open();
  await expect(page.getByRole('figure', { name: /^jet_/ }).first()).toBeVisible();

  await app.step('Train');
  await app.type('Trees', 60);
  await train(app);
  expect(await testAuc(app)).toBeGreaterThan(0.7);

  await app.step('Evaluate');
  for (const name of ['ROC', 'Scores', 'Confusion matrix']) await expect(app.panel(name)).toBeVisible();
  await app.shot('example-evaluate');

  await app.step('Export');
  await app.button('Save model…').click();
  await app.choose('jets.json');
  await expect(page.getByText('Saved as')).toBeVisible();
  expect(JSON.parse(readFileSync(join(app.folder, 'jets.json'), 'utf8')).training.settings.trees).toBe(60);
});

test('HIGGS goes from its ROOT file to scores for another file', async ({ app, page }) => {
  test.skip(!hasRealData, 'The public data sets are absent.');
  await app.open(realFile('higgs/Higgs_data.root'));
  await expect(page.getByRole('contentinfo')).toContainText(
    '10,000 signal · 10,000 background · 28 features',
  );

  await app.step('Train');
  await app.shot('train-empty');
  await train(app);
  expect(await testAuc(app)).toBeGreaterThan(0.78);
  await expect(app.panel('Training curve')).toContainText('Best:');
  await app.shot('train');

  await app.button('Evaluate it').click();
  const counts = await app.panel('Confusion matrix').locator('td strong').allTextContents();
  const { test: heldOut } = await app.call('overview');
  const [passed, failed] = counts.map((count) => Number(count.replace(',', '')));
  expect(passed + failed).toBe(heldOut.signal.rows);
  await app.shot('evaluate');

  await app.step('Export');
  await app.button('Save model…').click();
  await app.choose('higgs.json');
  await app.button('Choose files…').click();
  await app.choose(realFile('higgs/higgs.csv'));
  await expect(app.button('Write scores…')).toBeDisabled();
  await app.shot('export');
  await app.button('Use the nearest names').click();
  await app.button('Write scores…').click();
  await app.choose('scores.csv');
  await expect(page.getByText(/^Wrote /)).toBeVisible();

  const scores = csvParse(readFileSync(join(app.folder, 'scores.csv'), 'utf8'));
  const truth = csvParse(readFileSync(realFile('higgs/higgs.csv'), 'utf8'));
  expect(scores).toHaveLength(truth.length);
  const right = scores.filter(({ score }, row) => Number(score) >= 0.5 === (Number(truth[row].label) === 1));
  expect(right.length / truth.length).toBeGreaterThan(0.7);
});

async function startEndlessTraining(app) {
  await app.open(writeToyTable(app.folder));
  await app.call('edit', {
    edit: { settings: { bdt: { trees: 100_000, rate: 0.001, patience: 0, depth: 10 } } },
  });
  await app.step('Train');
  await app.button('Train').click();
  await expect(app.page.getByRole('figure', { name: 'Training curve' })).toBeVisible();
}

async function expectToTrainAgain(app) {
  await app.type('Trees', 20);
  await train(app);
  expect(await testAuc(app)).toBeGreaterThan(0.8);
}

test('training shows its curve live, and can be cancelled', async ({ app, page }) => {
  await startEndlessTraining(app);
  await app.shot('train-live');
  await app.button('Cancel').click();
  await expect(page.getByText('Training was cancelled')).toBeVisible();
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expectToTrainAgain(app);
});

test('a killed child costs one job and nothing else', async ({ app, page }) => {
  test.skip(process.platform === 'win32', 'It finds the children with pgrep.');
  await startEndlessTraining(app);
  const children = execFileSync('pgrep', ['-P', String(app.engine.pid)], { encoding: 'utf8' });
  for (const pid of children.trim().split('\n')) process.kill(Number(pid), 'SIGKILL');
  await expect(page.getByRole('alert')).toContainText(/killed|stopped/);
  await app.shot('train-killed');
  await expectToTrainAgain(app);
});

test('a missing file, an empty selection and a single class are each explained', async ({ app, page }) => {
  await app.button('Open files').click();
  await app.shot('file-chooser');
  await app.choose('absent.root');
  await expect(page.getByRole('alert')).toContainText(/absent\.root.*no such file/);

  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  for (const [expression, message] of [
    ['x > 1000', /no (training )?event/i],
    ['label == 1', /background/i],
  ]) {
    await app.call('edit', { edit: { cuts: [{ expression, enabled: true }] } });
    await app.button('Train').click();
    await expect(page.getByRole('alert')).toContainText(message);
    await page.keyboard.press('ControlOrMeta+z');
    await expect(page.getByRole('alert')).toBeHidden();
  }
  await expectToTrainAgain(app);
});

test('a dropped file opens, and the copied command trains the same model', async ({ app, page }) => {
  test.skip(process.platform === 'win32', 'Commands are quoted for a POSIX shell.');
  const text = readFileSync(writeToyTable(app.folder), 'utf8');
  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], 'my events.csv'));
    return dropped;
  }, text);
  await expect(app.button('Open files')).toBeVisible();
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();

  await app.step('Train');
  await app.type('Trees', 30);
  await train(app);
  await app.button('Copy as command line').click();
  const printed = shell(app, await app.copied());
  expect(await testAuc(app)).toBeCloseTo(printed.test.auc, 3);
});

test('saving asks before it replaces a file', async ({ app, page }) => {
  const precious = join(app.folder, 'bdt.json');
  writeFileSync(precious, 'precious');
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);
  await app.step('Export');
  await app.button('Save model…').click();
  const dialog = page.getByRole('dialog');
  await app.button('Save', dialog).click();
  await expect(dialog).toContainText('bdt.json already exists');
  expect(readFileSync(precious, 'utf8')).toBe('precious');
  await app.button('Replace', dialog).click();
  await expect(page.getByText('Saved as')).toBeVisible();
  expect(JSON.parse(readFileSync(precious, 'utf8')).format).toBe('separatrix-model');
});
