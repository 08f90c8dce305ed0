// A seeded walk through the real engine and window, which checks after each step what must always hold.
import { cumsum, bisectRight, randomLcg, range } from 'd3';
import { expect, test } from './support/app.ts';
import { train, writeToyTable } from './support/models.ts';
import { ACTIONS } from './support/walk/actions.ts';
import { comparable, Reference, runsNamedIn } from './support/walk/reference.ts';
import { Traffic } from './support/walk/traffic.ts';

const SEEDS = (process.env.SEPARATRIX_SEED ?? '1').split(',').map(Number);
const STEPS = Number(process.env.SEPARATRIX_STEPS ?? 50);

/** In the page: each result on show, and whether it is marked stale. */
const shownRuns = () =>
  [...document.querySelectorAll('[data-run]')].map((view) => ({
    id: view.dataset.run,
    stale: view.closest('[data-stale=true]') !== null,
  }));

/** In the page: the lines of the main view, without stale results and passing messages. */
async function freshText() {
  // A table holds only the rows in view, so two windows must be scrolled alike.
  for (const grid of document.querySelectorAll('[role=grid]')) grid.scrollTo(0, 0);
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const main = document.querySelector('main').cloneNode(true);
  for (const part of main.querySelectorAll(
    '[data-stale=true], [role=alert], [role=status], dialog, [popover]',
  ))
    part.remove();
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  const lines = [];
  while (texts.nextNode()) lines.push(texts.currentNode.data.trim());
  return lines.filter(Boolean);
}

class Walk {
  /** The model of undo: every document since the session was opened, and the place of today's. */
  #documents = [];
  #place = 0;
  #reference;
  #verified = new Set();
  /** A control may have sorted a table or opened a panel, which lasts until the step is left and is no part of a session. */
  isRearranged = false;

  constructor(app, traffic, seed) {
    Object.assign(this, { app, page: app.page, traffic, random: randomLcg(seed) });
  }

  pick = (items) => items[Math.floor(this.random() * items.length)];

  get analysis() {
    return this.#documents[this.#place];
  }

  /** What brings the events back once a step has left none. */
  get wayBack() {
    return this.#place > 0 ? 'undo' : 'redo';
  }

  #state() {
    return this.app.call('edit', { edit: {} });
  }

  /** The IDs of the runs that were cancelled, which a new window may start again. */
  async cancelled() {
    const { runs } = await this.#state();
    return runs.filter(({ failure }) => failure?.cause === 'cancelled').map(({ id }) => id);
  }

  /** All that a save or an autosave must keep, but for the runs with these IDs. */
  async session(except = []) {
    const { analysis, runs } = await this.#state();
    const done = runs.filter(({ id, state }) => state === 'done' && !except.includes(id));
    return { analysis, done, shown: this.isRearranged || (await this.page.evaluate(freshText)) };
  }

  async check(history) {
    await this.traffic.quiet();
    const { analysis, runs, canUndo, canRedo } = await this.#state();
    const earlier = JSON.stringify(this.analysis);
    this.#follow(history, analysis);
    expect(analysis, 'the document').toEqual(this.analysis);
    expect([canUndo, canRedo], 'undo and redo').toEqual([
      this.#place > 0,
      this.#place < this.#documents.length - 1,
    ]);
    if (JSON.stringify(analysis) !== earlier) await this.close();

    const { answers, unseen } = await this.traffic.take();
    expect(unseen, 'requests that failed unseen').toEqual([]);
    expect(await this.page.locator('body').textContent()).not.toMatch(
      /NaN(?! for a missing value)|undefined|\[object|could not be drawn/,
    );
    if (analysis.samples.length === 0) return;

    // A study of a stale model is true of that model, and not of today's analysis.
    const isFresh = (id) =>
      runs.some((run) => run.id === id && !run.stale && runsNamedIn(run.options).every(isFresh));
    for (const { id, stale } of await this.page.evaluate(shownRuns))
      if (!stale) expect(isFresh(id), `run ${id}, which is shown as fresh`).toBe(true);
    for (const { id } of runs.filter(({ id, state }) => state === 'done' && isFresh(id)))
      await this.#verify('runResult', { id }, () => this.app.call('runResult', { id }), runs);
    for (const { name, input, answer } of answers)
      if (runsNamedIn(input).every(isFresh)) await this.#verify(name, input, () => answer, runs);
    await this.#compareWithNewWindow(runs);
  }

  async close() {
    await this.#reference?.close();
    this.#reference = undefined;
    this.#verified.clear();
  }

  #follow(history, analysis) {
    if (history === 'restart') [this.#documents, this.#place] = [[this.analysis ?? analysis], 0];
    if (history === 'undo') this.#place = Math.max(this.#place - 1, 0);
    if (history === 'redo') this.#place = Math.min(this.#place + 1, this.#documents.length - 1);
    if (history === 'edit' && JSON.stringify(analysis) !== JSON.stringify(this.analysis))
      this.#documents.splice(++this.#place, Infinity, analysis);
  }

  async #verify(name, input, answerOf, runs) {
    const question = `${name} ${JSON.stringify(input)}`;
    if (name === 'runResult' && this.#verified.has(question)) return;
    this.#verified.add(question);
    this.#reference ??= await Reference.of(this.app);
    const expected = await this.#reference.call(name, input, runs);
    expect(comparable(await answerOf()), question).toEqual(comparable(expected));
  }

  /** A window with no history must show the same, or else this one has kept something that no longer holds. */
  async #compareWithNewWindow(runs) {
    // A review that was cancelled says so until it is asked for, and a new window asks at once.
    this.isRearranged ||= await this.page.getByRole('button', { name: /did not run/ }).isVisible();
    if (this.isRearranged) return;
    // A new window would start again what was cancelled.
    if (runs.some(({ failure, stale }) => failure?.cause === 'cancelled' && !stale)) return;
    const shown = await this.page.evaluate(freshText);
    const other = await this.page.context().newPage();
    const traffic = await Traffic.of(other);
    await other.goto(this.app.engine.url);
    await expect(other.getByRole('heading', { level: 1 })).toBeVisible();
    await traffic.quiet();
    expect.soft(shown, 'the window, against a new one').toEqual(await other.evaluate(freshText));
    await other.close();
  }
}

for (const seed of SEEDS) {
  test(`whatever is shown as fresh is right, undo is exact, and no failure goes unseen: seed ${seed}`, async ({
    app,
    page,
  }) => {
    test.setTimeout(60_000 + STEPS * 20_000);
    app.expectedErrors = /status of 400|net::ERR_/;
    const walk = new Walk(app, await Traffic.of(page), seed);
    const change = (row) => ({ ...row, twin: 2 * row.x, weight: 1 + Math.abs(row.noise) / 4 });
    await page.reload();
    await walk.check('restart');
    await app.open(writeToyTable(app.folder, { rows: 800, change }));
    await app.step('Train');
    await train(app);
    await walk.check('edit');

    const shares = cumsum(ACTIONS, ({ weight }) => weight);
    try {
      for (const step of range(STEPS)) {
        const { name, act, history } =
          walk.analysis.samples.length === 0
            ? ACTIONS.find((action) => action.name === walk.wayBack)
            : ACTIONS[bisectRight(shares, walk.random() * shares.at(-1))];
        await test.step(`${step}: ${name}`, async () => {
          const done = await act(walk);
          if (process.env.SEPARATRIX_STEPS) console.log(`${step}: ${name} ${done ?? ''}`);
          await walk.check(history);
        });
      }
    } finally {
      await walk.close();
    }
  });
}
