import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3';
import { hasRealData, realFile } from '../support/real-data.ts';
import { expect, test } from './support/app.ts';
import { testAuc, train, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

test('the example goes from 300 features to a few, and on to a checked export', async ({ app, page }) => {
  await app.open();
  await expect(page.getByRole('contentinfo')).toContainText(
    '4,316 signal · 15,684 background · 295 features',
  );
  await app.button('Rank features').click();
  await app.button('Select for me').click();
  await expect(page.getByRole('contentinfo')).toContainText(/ · 1?\d features/, { timeout: 120_000 });
  await app.step('Train');
  for (const learner of ['Decision tree', 'Boosted decision trees', 'Neural network'])
    await train(app, learner);
  await expect(app.panel('Neural network')).toBeVisible();
  const auc = await testAuc(app);
  expect(auc).toBeGreaterThan(0.825);

  await app.button('Evaluate it').click();
  await expect(app.panel('Performance').getByText(/σ\)/)).toHaveCount(2);
  await page.mouse.move(0, 0);
  await app.shot('example');

  await app.button('Export it').click();
  await app.button('Export as ONNX').click();
  await app.choose('jets.onnx');
  await expect(page.getByText(/^Read back/)).toBeVisible();
  await app.button('Save model…').click();
  await app.choose('jets.json');
  await expect(page.getByText('Saved as')).toBeVisible();
  const { features } = JSON.parse(readFileSync(join(app.folder, 'jets.json'), 'utf8')).recipe;
  expect(
    csvParse(readFileSync(join(app.folder, 'jets.onnx.vectors.csv'), 'utf8')).columns.slice(0, -1),
  ).toEqual(features);

  await app.call('edit', { edit: { chosen: null } });
  const { result: withAll } = await app.finish('train', { learner: 'bdt' });
  expect(auc).toBeGreaterThan(withAll.test.auc - withAll.test.aucError);
});

test('two dropped ROOT files reach a checked export in at most eight clicks', async ({ app, page }) => {
  test.skip(!hasRealData, 'The public data sets are absent.');
  await app.drop(realFile('cms-vbf/vbf13TeV_train.root'), realFile('cms-vbf/ggf13TeV_train.root'));
  await expect(page.getByRole('heading', { name: 'Data', level: 1 })).toBeVisible();
  await page.evaluate(() => {
    window.presses = 0;
    for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => window.presses++, true);
  });

  await app.step('Train');
  await train(app);
  const auc = await testAuc(app);
  await app.button('Evaluate it').click();
  await expect(app.panel('ROC')).toBeVisible();
  await app.button('Export it').click();
  await app.button('Export as ONNX').click();
  await app.button('Save', page.getByRole('dialog')).click();
  await expect(page.getByText(/^Read back by onnxruntime, .* is \d\.\de-[6-9]\.$/)).toBeVisible();

  expect(await page.evaluate(() => window.presses)).toBeLessThanOrEqual(8);
  // One column is uninitialised memory that would separate the classes perfectly.
  expect(auc).toBeGreaterThan(0.8);
  expect(auc).toBeLessThan(0.99);
});

test('HIGGS goes from its ROOT file to scores for another file', async ({ app, page }) => {
  test.skip(!hasRealData, 'The public data sets are absent.');
  await app.open(realFile('higgs/Higgs_data.root'));
  await expect(page.getByRole('contentinfo')).toContainText(
    '10,000 signal · 10,000 background · 28 features',
  );

  await app.step('Train');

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
  await app.drop(writeToyTable(app.folder, { name: 'my events.csv' }));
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
