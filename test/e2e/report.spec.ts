import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/app.ts';
import { testAuc, train, writeToyTable } from './support/models.ts';
import { shell } from './support/shell.ts';

const MARKUP = `</script><!--<script><b id="bold">'$&{{report}}`;

/** Opens it from the disk, and checks that it asks for nothing else and that every view got its answer. */
async function read(app, name, check) {
  const page = await app.page.context().newPage();
  const url = pathToFileURL(join(app.folder, name)).href;
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on('console', (message) => problems.push(message.text()));
  page.on('request', (request) => {
    if (request.url() !== url && !request.url().startsWith('data:')) problems.push(request.url());
  });
  await page.goto(url);
  await expect(page.getByRole('figure', { name: 'ROC' })).toBeVisible();
  await check(page, JSON.parse(await page.locator('#report').textContent()));
  await expect(page.getByRole('alert')).toHaveCount(0);
  await expect(page.locator('button, select, [role=slider]')).toHaveCount(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(1280);
  const pdf = await page.pdf({
    format: 'A4',
    path: process.env.SEPARATRIX_SHOTS && join(process.env.SEPARATRIX_SHOTS, `report-${name}.pdf`),
  });
  expect(pdf.toString('latin1').match(/\/Type \/Page\b/g).length).toBeGreaterThan(3);
  expect(problems).toEqual([]);
  await page.close();
}

async function expectPanels(page, names) {
  for (const name of names)
    await expect(page.getByRole('region', { name, exact: true }).first()).toBeVisible();
}

const resultsOf = ({ state, results }, wanted) =>
  state.runs.filter(({ kind }) => kind === wanted).map(({ id }) => results[id]);

test.skip(process.platform === 'win32', 'Commands are quoted for a POSIX shell.');

test('the report holds the analysis, keeps names as text, and its command trains the same model', async ({
  app,
  page,
}) => {
  await app.open(writeToyTable(app.folder, { change: ({ x, ...row }) => ({ [MARKUP]: x, ...row }) }));
  await app.call('edit', {
    edit: {
      cuts: [{ expression: 'mass > 80', enabled: true }],
      features: [MARKUP, 'y', 'noise'],
      spectators: ['mass'],
      settings: { bdt: { trees: 30 } },
    },
  });

  await app.finish('select', { selector: 'boruta' });
  await app.finish('train', { learner: 'logistic' });
  const { id: search } = await app.finish('tune', { search: 'grid', over: { depth: { values: [2, 3] } } });
  const { id: model } = await app.call('adoptTuning', { id: search });
  await app.finish('settingCurve', { model, setting: 'rate' });
  await app.step('Train');
  const auc = (await app.call('runResult', { id: model })).test.auc;
  await expect.poll(() => testAuc(app)).toBeCloseTo(auc, 3);

  await app.step('Export');
  await app.button('Write report…').click();
  await app.choose('toy.html');
  await expect(app.panel('Report')).toContainText(/Wrote .*toy\.html/);
  await app.shot('export-report');

  const [, { yields }] = (await app.call('cutFlow')).steps;
  await read(app, 'toy.html', async (report) => {
    await expect(report.getByRole('table', { name: 'Samples' })).toContainText('toy.csv');
    await expect(report.getByRole('row', { name: /mass > 80/ })).toContainText(
      `${yields[0].rows.toLocaleString('en')} raw`,
    );
    await expectPanels(report, [
      ...[MARKUP, 'Features and their probes', 'Correlation matrix', 'Search', 'Trials', 'Scores'],
      ...['Confusion matrix', 'Efficiencies', 'Significance', 'Yields', 'Cross-validation', 'Calibration'],
      ...['Learning curve', 'Validation curve', 'Training curve', 'Efficiency', 'Partial dependence'],
      ...['Decision regions', 'Importances', 'Sculpting of mass', 'Tree'],
    ]);
    await expect(report.getByRole('region', { name: /^Boruta kept/ })).toBeVisible();
    await expect(report.getByRole('row', { name: /^Logistic/ })).toContainText('σ');
    await expect(report.locator('#bold')).toHaveCount(0);
    await expectAccessible(report, 'the report');
    expect(shell(app, await report.locator('pre').textContent()).test.auc).toBe(auc);
  });

  await app.call('edit', { edit: { cuts: [] } });
  await expect(app.button('Write report…')).toBeDisabled();
  const refused = await page.request.post(new URL('/api/writeReport', page.url()).href, {
    data: { id: model, path: 'stale.html' },
  });
  expect((await refused.json()).message).toContain('Train it again');
  expect(existsSync(join(app.folder, 'stale.html'))).toBe(false);
});

test('a report holds no events, and no data that were seen before blinding again', async ({ app }) => {
  await app.open(writeToyTable(app.folder));
  const observed = writeToyTable(app.folder, {
    name: 'observed.csv',
    seed: 2,
    change: ({ x, y, noise, mass }) => ({ x, y, noise, mass }),
  });
  await app.call('openFiles', { paths: [observed], role: 'data' });
  await app.call('edit', { edit: { settings: { bdt: { trees: 20 } }, evaluation: { unblinded: true } } });
  const { id } = await app.call('startRun', { kind: 'train', options: {} });
  const signalLikeData = (recorded) =>
    resultsOf(recorded, 'mismodelling').map(({ scores: { data } }) =>
      data.rows.slice(data.rows.length / 2).reduce((sum, rows) => sum + rows),
    );

  await app.call('writeReport', { id, path: 'open.html' });
  await read(app, 'open.html', async (_, recorded) =>
    expect(signalLikeData(recorded)[0]).toBeGreaterThan(1000),
  );

  await app.call('edit', { edit: { evaluation: { unblinded: false } } });
  await app.call('writeReport', { id, path: 'blind.html' });
  await read(app, 'blind.html', async (report, recorded) => {
    // Nine tenths of the signal are hidden, which takes a lower score than the cut at 0.5.
    const [{ blindFrom }] = resultsOf(recorded, 'mismodelling');
    expect(blindFrom).toBeLessThan(0.5);
    await expect(report.getByText(`Scores below ${blindFrom} only`)).toBeVisible();
    expect(signalLikeData(recorded)).toEqual([0]);
    expect(JSON.stringify([recorded.shapes, recorded.results])).not.toMatch(/"unlabelled"|"events":\[[^\]]/);
  });
});

test('run writes the report of a saved session, and never over its events', async ({ app }) => {
  const events = writeToyTable(app.folder);
  const before = readFileSync(events, 'utf8');
  shell(app, 'separatrix train toy.csv --model logistic --test-fraction 0 --save toy.separatrix');
  expect(() => shell(app, 'separatrix run toy.separatrix --report toy.csv')).toThrow(/toy\.csv/);
  expect(readFileSync(events, 'utf8')).toBe(before);
  shell(app, 'separatrix run toy.separatrix --report replayed.html');
  await read(app, 'replayed.html', async (report) => {
    await expectPanels(report, ['Coefficients', 'Cross-validation']);
    await expect(report.getByText('No events were held out')).toBeVisible();
  });
});

test('stacked, retrained and imported models each have a report', async ({ app }) => {
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await app.type('Trees', 20);
  await train(app);
  const start = async (kind, options) => (await app.call('startRun', { kind, options })).id;
  const members = [await start('train', {}), await start('train', { learner: 'logistic' })];
  await app.call('saveModel', { id: members[0], path: 'saved.json' });
  for (const [name, id, text] of [
    ['stack', await start('combine', { models: members, method: 'stack' }), 'separatrix combine'],
    ['retrained', await start('retrain', { model: members[0] }), 'trained again on all 3,000 events'],
    ['file', (await app.call('openModel', { path: 'saved.json' })).id, 'may have been trained on these'],
  ]) {
    await app.call('writeReport', { id, path: `${name}.html` });
    await read(app, `${name}.html`, (report) => expect(report.getByRole('main')).toContainText(text));
  }
});
