import { randomLcg, range } from 'd3';
import { expect, test } from './support/app.ts';
import { leaderboardRows, testAuc, train, writeToyTable } from './support/models.ts';

const ODD_NAMES = [`p_T "lead" ℓ's`, '<img src=x onerror=alert(1)>', 'Δφ(γ, γ) & η'];
const [SEED, CLICKS] = [
  Number(process.env.SEPARATRIX_SEED ?? 1),
  Number(process.env.SEPARATRIX_CLICKS ?? 150),
];

function writeOddTable(folder) {
  const change = ({ x, y, noise, ...row }) => ({
    [ODD_NAMES[0]]: x,
    [ODD_NAMES[1]]: y,
    [ODD_NAMES[2]]: noise,
    ...row,
  });
  return writeToyTable(folder, { name: `τ's & μ (1).csv`, rows: 600, change });
}

/** In the page: uses one control, picked by the first number and set by the second, and waits for nothing. */
function useControl([pick, share]) {
  const scope = document.querySelector('dialog[open]') ?? document.body;
  // These would take minutes, or leave the three steps.
  const avoided =
    /^(Auto|Start$|Run again|Train \d+ models|Write report|File|Data|Features|Go to Data|Change|Help|Save \w+$)/;
  const controls = [...scope.querySelectorAll('button, input, select, [role=rowgroup] [role=row]')].filter(
    (control) =>
      control.checkVisibility() &&
      !control.matches(':disabled, [aria-disabled]') &&
      !avoided.test((control.ariaLabel ?? control.textContent).trim()),
  );
  const control = controls[Math.floor(pick * controls.length)];
  if (control.matches('select')) control.selectedIndex = Math.floor(share * control.length);
  else if (control.matches('input.input'))
    control.value = ['0', '2', '0.3', '7', '', 'α <b>'][Math.floor(share * 6)];
  else return control.click();
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
}

test('rapid clicks and edits during jobs leave a window that agrees with the engine', async ({
  app,
  page,
}) => {
  await app.open(writeOddTable(app.folder));
  await app.step('Train');
  await train(app);
  const random = randomLcg(SEED);
  for (const click of range(CLICKS)) {
    if (click % 10 === 0) {
      await page.keyboard.press('Escape');
      await page.keyboard.press(`Alt+${[3, 4, 4, 5][Math.floor(random() * 4)]}`);
    }
    if (click % 25 === 24)
      await app.call('edit', {
        edit: { cuts: [{ expression: `mass > ${Math.floor(random() * 90)}`, enabled: true }] },
      });
    await page.evaluate(useControl, [random(), random()]);
    expect(await page.getByRole('main').textContent()).not.toMatch(
      /NaN|undefined|\[object|could not be drawn/,
    );
  }

  await page.keyboard.press('Escape');
  await app.call('edit', { edit: { learner: 'bdt', settings: { bdt: { trees: 11 } }, cuts: [] } });
  await app.step('Train');
  await app.button('Train').click();
  const { result } = await app.finish('train');
  await app.settled();
  await expect.poll(() => testAuc(app)).toBe(Number(result.test.auc.toFixed(4)));
  await expect(page.locator('main img')).toHaveCount(0);

  await app.step('Evaluate');
  const { runs } = await app.call('edit', { edit: {} });
  const trained = runs.filter(
    ({ kind, state }) => ['train', 'combine', 'retrain'].includes(kind) && state === 'done',
  );
  const listed = app.panel('Models').getByRole('listitem');
  await expect(listed).toHaveCount(trained.length);
  await expect(listed.filter({ hasText: 'stale' })).toHaveCount(trained.filter(({ stale }) => stale).length);
});

test('a model that was training while the analysis changed arrives marked stale', async ({ app, page }) => {
  await app.open(writeOddTable(app.folder));
  await app.call('edit', { edit: { settings: { bdt: { trees: 3000, rate: 0.01, patience: 0 } } } });
  await app.step('Train');
  await app.button('Train').click();
  await app.type('Trees', 10);
  await expect(leaderboardRows(app)).toHaveText([/stale.*Trees 3000/s]);
  await app.step('Export');
  await expect(page.getByText('The analysis has changed since')).toBeVisible();
  await expect(app.panel('Save the model')).toContainText(ODD_NAMES.join(', '));
  await app.button("Train with today's settings").click();
  await expect(page.getByText('stale')).toHaveCount(0);
  await app.step('Evaluate');
  await app.tab('Inside');
  await expect(app.panel('Tree')).toContainText('of 10');
});

test('fifty models can be told apart, searched and overlaid', async ({ app, page }) => {
  await app.open(writeToyTable(app.folder, { rows: 600 }));
  for (const trees of range(1, 51)) {
    await app.call('edit', { edit: { settings: { bdt: { trees, patience: 0 } } } });
    await app.finish('train');
  }
  await page.reload();
  await app.step('Train');
  await expect(page.getByRole('grid', { name: 'Leaderboard' })).toHaveAttribute('aria-rowcount', '51');
  await expect(app.panel('Leaderboard').getByRole('row', { selected: true })).toContainText('Trees 50');
  await app.shot('fifty-train');

  await app.step('Evaluate');
  const list = app.panel('Models');
  await expect(list.getByRole('button', { pressed: true })).toBeInViewport();
  for (const index of range(8))
    await list
      .getByRole('checkbox', { checked: false })
      .nth(index * 4)
      .click();
  await expect(list.getByRole('checkbox', { checked: true })).toHaveCount(6);
  await expect(app.panel('Performance').getByText(/[+−]?0\.\d+\s+\([\d.]+σ\)/)).toHaveCount(5);
  await app.shot('fifty-evaluate');
  await list.getByRole('searchbox').fill('trees 37');
  await list.getByRole('button').click();
  await expect(app.panel('Scores')).toContainText('Boosted decision trees 37');
});

test('the window says when the engine is out of reach, and catches up when it is back', async ({
  app,
  page,
}) => {
  app.expectedErrors = /net::ERR_|status of 400/;
  await app.open(writeToyTable(app.folder));
  await app.step('Train');
  await train(app);

  // As when a tunnel drops. A reload is the one way to cut the stream of events from here.
  let reachable = true;
  let streams = 0;
  await page.route('**/api/**', async (route) => {
    if (!reachable) return route.abort();
    if (!route.request().url().endsWith('events') || streams++ > 0) return route.continue();
    const state = await app.call('edit', { edit: {} });
    reachable = false;
    await route.fulfill({
      contentType: 'text/event-stream',
      body: `retry: 100\ndata: ${JSON.stringify({ type: 'state', state })}\n\n`,
    });
  });
  await page.reload();
  await expect(page.getByRole('contentinfo')).toContainText('does not answer');
  await app.step('Evaluate');
  reachable = true;
  await expect(app.panel('ROC')).toBeVisible();
  await expect(page.getByRole('alert')).toHaveCount(0);

  await app.call('edit', { edit: { settings: { bdt: { trees: 100_000, rate: 0.001, patience: 0 } } } });
  await app.step('Train');
  await app.button('Train').click();
  await expect(app.button('Cancel')).toBeVisible();
  await app.engine.stop();
  await expect(page.getByRole('contentinfo')).toContainText('does not answer');
  await app.settled();
  await app.step('Evaluate');
  await expect(app.panel('ROC')).toBeVisible();
});
