// What the walk may do next. Each gets the walk, and leaves the waiting and the checks to it.
import { expect } from '@playwright/test';

/** In the page: uses one control, picked by the first number and set by the second, and says which. */
function useControl([pick, share, wanted]) {
  const scope = document.querySelector('dialog[open]') ?? document.querySelector('main');
  // These would take minutes, or make several edits.
  const avoided = /^(Auto|Start$|Run again|Train \d+ models|Write report|Select for me|Refit)/;
  const nameOf = (control) =>
    (control.ariaLabel ?? control.labels?.[0]?.textContent ?? control.textContent).trim().slice(0, 60);
  const controls = [...scope.querySelectorAll('button, input, select, [role=rowgroup] [role=row]')].filter(
    (control) =>
      control.checkVisibility() &&
      !control.matches(':disabled, [aria-disabled=true], [inert] *') &&
      !avoided.test(nameOf(control)) &&
      new RegExp(wanted).test(nameOf(control)),
  );
  const control = controls[Math.floor(pick * controls.length)];
  if (!control) return 'nothing';
  if (control.matches('select')) control.selectedIndex = Math.floor(share * control.length);
  else if (control.matches('input.input'))
    control.value = ['0', '2', '0.3', '7', '', 'x > 0'][Math.floor(share * 6)];
  else {
    control.click();
    return nameOf(control);
  }
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
  return `${nameOf(control)} = ${control.value}`;
}

const use = ({ page, random }, wanted = '') => page.evaluate(useControl, [random(), random(), wanted]);

function useAny(walk) {
  walk.isRearranged = true;
  return use(walk);
}

async function closeOverlays({ page }) {
  while ((await page.locator('dialog[open], [role=menu]:popover-open').count()) > 0)
    await page.keyboard.press('Escape');
  await page.evaluate(() => document.activeElement.blur());
}

/** An edit from elsewhere, which the window must follow. One that cannot work is refused, and changes nothing. */
async function send({ page }, name, data) {
  const response = await page.request.post(new URL(`/api/${name}`, page.url()).href, { data });
  expect(response.status(), await response.text()).toBeLessThan(500);
  return JSON.stringify(data);
}

function edit(walk) {
  const { pick, analysis } = walk;
  const [one, other] = [pick(analysis.features) ?? 'x', pick(analysis.features) ?? 'y'];
  const cut = (expression) => ({ cuts: [{ expression, enabled: true }] });
  const edits = [
    cut(`${one} > ${pick([-1, -0.5, 0])}`),
    cut(`mass < ${pick([120, 130, 140, 150, 0])}`),
    { cuts: [] },
    { chosen: pick([null, [one], [...new Set([one, other])]]) },
    { seed: pick([1, 2]) },
    { split: { kind: 'fraction', test: pick([0.3, 0.5, 0]) } },
    { weight: pick([null, 'weight', '2 * weight']) },
    { settings: { bdt: { trees: pick([10, 25]), depth: pick([2, 4]) } } },
    { learner: pick(['bdt', 'fisher', 'tree']) },
    {
      formulas: [{ name: 'f', expression: `${one} + ${other}` }],
      features: [...new Set([...analysis.features, 'f'])],
    },
    { spectators: pick([[], ['mass']]), features: analysis.features.filter((name) => name !== 'mass') },
  ];
  return send(walk, 'edit', { edit: pick(edits) });
}

function rename(walk) {
  const [from, to] = walk.analysis.features.includes('noise') ? ['noise', 'hum'] : ['hum', 'noise'];
  return send(walk, 'renameColumns', { renames: [{ from, to }] });
}

async function visit(walk) {
  await closeOverlays(walk);
  const step = walk.pick(['Data', 'Features', 'Features', 'Train', 'Evaluate', 'Evaluate', 'Export']);
  if ((await walk.page.getByRole('heading', { level: 1 }).textContent()) !== step) walk.isRearranged = false;
  await walk.app.step(step);
  await expect(walk.page.getByRole('heading', { name: step, level: 1 })).toBeVisible();
  const tab = walk.pick(await walk.page.locator('main .tabs').first().getByRole('radio').all());
  await tab?.check();
  return `${step}: ${(await tab?.locator('..').textContent()) ?? ''}`;
}

async function train(walk) {
  await closeOverlays(walk);
  await walk.app.step('Train');
  await walk.app.tab('Models');
  return use(walk, '^Train$');
}

/** Changes the events, and cancels whatever the window then starts. */
async function editAndCancel(walk) {
  const cancelled = [];
  const cancel = async (response) => {
    if (!response.url().endsWith('/startRun') || !response.ok()) return;
    const { id, kind } = await response.json();
    cancelled.push(kind);
    await send(walk, 'cancelJob', { id });
  };
  const cancels = [];
  const onResponse = (response) => cancels.push(cancel(response));
  walk.page.on('response', onResponse);
  const done = await edit(walk);
  await use(walk, '^(Re-run|Run|Train)$');
  await walk.traffic.quiet();
  walk.page.off('response', onResponse);
  await Promise.all(cancels);
  return `${done}, cancelling ${cancelled}`;
}

const pressing = (keys) => async (walk) => {
  await closeOverlays(walk);
  await walk.page.keyboard.press(keys);
};

/** Stops the app in the given way, and gets the session back. Nothing in it may have changed. */
const comingBack = (leave, come) => async (walk) => {
  await closeOverlays(walk);
  const [before, cancelled] = [await walk.session(), await walk.cancelled()];
  await leave(walk);
  await walk.app.restart();
  await come(walk);
  await expect(walk.page.getByRole('heading', { level: 1 })).toHaveText(
    /Data|Features|Train|Evaluate|Export/,
  );
  await walk.traffic.quiet();
  expect(await walk.session(cancelled)).toEqual(before);
  walk.isRearranged = false;
};

const reopen = comingBack(
  ({ app }) => app.call('saveSession', { path: 'walk.separatrix', overwrite: true }),
  ({ app }) => app.panel('Recent sessions').getByRole('button').click(),
);

const kill = comingBack(
  async ({ app, page }) => {
    // An autosave follows within a second.
    await page.waitForTimeout(2000);
    await page.goto('about:blank');
    process.kill(app.engine.pid, 'SIGKILL');
  },
  async ({ app }) => {
    const { unsaved } = await app.call('earlierSessions');
    await (
      unsaved.length > 0 ? app.button('Recover') : app.panel('Recent sessions').getByRole('button')
    ).click();
  },
);

/** `history` says what an action does to the list of documents that undo and redo move through. */
export const ACTIONS = [
  { name: 'use a control', weight: 30, history: 'edit', act: useAny },
  {
    name: 'run',
    weight: 8,
    history: 'edit',
    act: (walk) => use(walk, '^(Re-run|Run|Compare|Cross-validate|Add \\d)'),
  },
  { name: 'visit', weight: 18, history: 'none', act: visit },
  { name: 'edit', weight: 12, history: 'edit', act: edit },
  { name: 'rename', weight: 2, history: 'edit', act: rename },
  { name: 'train', weight: 5, history: 'edit', act: train },
  { name: 'edit and cancel', weight: 6, history: 'edit', act: editAndCancel },
  { name: 'undo', weight: 9, history: 'undo', act: pressing('ControlOrMeta+z') },
  { name: 'redo', weight: 4, history: 'redo', act: pressing('ControlOrMeta+Shift+z') },
  { name: 'save and reopen', weight: 3, history: 'restart', act: reopen },
  { name: 'kill and recover', weight: 3, history: 'restart', act: kill },
];
