// Works every control that it can find, depth first, and undoes each edit.
import type { Control } from './finder.ts';
import type { Lap } from './stopwatch.ts';

export interface Click extends Lap {
  name: string;
  cancels: boolean;
}

/** How long a job may run before it is cancelled: one that a button orders, that a setting restarts, or that a view needs. */
const PATIENCE_MS = { ordered: 250, restarted: 1200, needed: 4000 };
/** How many presses may lead to a control, not counting tabs. */
const DEEPEST = 3;
const UNDO = /› Undo \(/;
/** They would end the session, or are timed after each edit. */
const LEFT_ALONE = /^New session|› (Undo|Redo) \(/;
/** Only the file chooser has it. The desktop has the system's, and its buttons write files. */
const FILE_CHOOSER = /Parent folder$/;

export class Visitor {
  readonly clicks: Click[] = [];
  readonly #seen = new Set<string>();
  readonly #page;
  readonly #thorough: boolean;
  #step = '';

  /** Unless `thorough`, it works every view, but only one control of each type in each panel, and no menu's or dialog's. */
  constructor(page, thorough: boolean) {
    this.#page = page;
    this.#thorough = thorough;
  }

  controls(): Promise<Control[]> {
    return this.#page.evaluate(() => finder.controls());
  }

  /** Times the input that `act` gives, and the cancelling of any job that outlasts the patience. */
  async time(name: string, act: () => Promise<unknown>, patience = PATIENCE_MS.needed): Promise<void> {
    const lap = await this.#lap(act, patience);
    this.clicks.push({ name: `${this.#step}${name}`, cancels: false, ...lap });
    if (lap.unfinished) await this.#cancel(name);
  }

  /** False if it is not there to be worked. */
  async work({ key, kind }: Pick<Control, 'key' | 'kind'>, { name = key, patience = undefined } = {}) {
    const page = this.#page;
    const point = await page.evaluate((key) => finder.aim(key), key);
    if (!point) return false;
    const prepare = (ready) => page.evaluate(`(${ready})(finder.element(${JSON.stringify(key)}))`);
    const acts = {
      async select() {
        await prepare((select) => {
          select.selectedIndex = (select.selectedIndex + 1) % select.length;
          for (const type of ['input', 'change']) select.dispatchEvent(new Event(type, { bubbles: true }));
        });
      },
      slider: () => page.keyboard.press('ArrowLeft'),
      search: () => page.keyboard.press('1'),
      number: () => page.keyboard.press('Enter'),
    };
    if (['slider', 'search', 'number'].includes(kind)) await prepare((field) => field.focus());
    if (kind === 'number') {
      const value = await prepare((field) => (field.select(), Number(field.value)));
      await page.keyboard.insertText(String(Number.isInteger(value) ? value + 1 : value / 2));
    }
    await this.time(name, acts[kind] ?? (() => page.mouse.click(point.x, point.y)), patience);
    if (kind === 'search') await this.time(`${name}, emptied`, () => page.keyboard.press('Backspace'));
    return true;
  }

  async press(pattern: RegExp, options = {}): Promise<void> {
    const control = (await this.controls()).find(({ key }) => pattern.test(key));
    if (!control || !(await this.work(control, options))) throw new Error(`No control matches ${pattern}.`);
  }

  async visitSteps(steps: string[]): Promise<void> {
    for (const step of steps) {
      this.#step = '';
      await this.#closeOverlays();
      await this.work({ key: `Steps › ${step}`, kind: 'step' });
      this.#step = `${step}: `;
      await this.#visit([]);
    }
    this.#step = '';
  }

  async #visit(path: Control[]): Promise<void> {
    const present = await this.controls();
    if (present.some(({ key }) => FILE_CHOOSER.test(key))) return;
    const step = await this.#page.evaluate(() => finder.step());
    const chosen = present.filter(({ kind, checked }) => kind === 'tab' && checked);
    // A tab hides the other controls, and the open one is timed on the way back to it.
    const turn = ({ kind, checked }) => (kind === 'tab' ? 1 + Number(checked) : 0);
    const fresh = present.toSorted((a, b) => turn(a) - turn(b)).filter((control) => this.#claim(control));
    for (const control of fresh) {
      if (!(await this.#reach(control, [...chosen, ...path, ...chosen]))) continue;
      const before = await this.#analysis();
      const patience =
        { press: PATIENCE_MS.ordered, tab: PATIENCE_MS.needed }[control.kind] ?? PATIENCE_MS.restarted;
      if (!(await this.work(control, { patience }))) continue;
      if ((await this.#analysis()) !== before) await this.#undo(control, before);
      else if ((await this.#page.evaluate(() => finder.step())) !== step)
        await this.work({ key: step, kind: 'step' });
      else if (control.kind === 'tab') await this.#visit(path);
      else if (this.#thorough && path.length + 1 < DEEPEST) await this.#visit([...path, control]);
    }
  }

  /** True the first time that it meets a control that is to be timed. */
  #claim({ key, kind, family }: Control): boolean {
    // The boxes of one panel are a list, whatever their names.
    const identity = (kind === 'tab' ? this.#step : '') + (this.#thorough && kind !== 'tick' ? key : family);
    if (kind === 'step' || LEFT_ALONE.test(key) || this.#seen.has(identity)) return false;
    this.#seen.add(identity);
    return true;
  }

  /** Retraces the way to a control, if an earlier one has led elsewhere. */
  async #reach({ key }: Control, way: Control[]): Promise<boolean> {
    const arrived = () => this.#page.evaluate((key) => finder.aim(key) !== null, key);
    if (await arrived()) return true;
    await this.#closeOverlays();
    // It also leaves an enlarged plot.
    if (!(await arrived())) await this.#lap(() => this.#page.keyboard.press('Escape'), 0);
    for (const control of way) {
      if (await arrived()) return true;
      const there = (await this.controls()).find(({ key }) => key === control.key);
      if (there && !(control.checked && there.checked)) await this.work(there);
    }
    return arrived();
  }

  async #undo({ key }: Control, before: string): Promise<void> {
    await this.#closeOverlays();
    for (let steps = 0; steps < 3 && (await this.#analysis()) !== before; steps++)
      await this.press(UNDO, { name: `${key}, undone` });
  }

  async #cancel(name: string): Promise<void> {
    await this.#closeOverlays();
    const button = this.#page.getByRole('contentinfo').getByRole('button', { name: 'Cancel' }).first();
    while (await this.#page.evaluate(() => stopwatch.jobs() > 0)) {
      // The job may end first.
      const lap = await this.#lap(
        () => button.click({ force: true, timeout: 500 }),
        PATIENCE_MS.ordered,
      ).catch(() => null);
      // One that is unfinished has made way for the next in the queue.
      if (lap && !lap.unfinished) this.clicks.push({ name: `${this.#step}${name}`, cancels: true, ...lap });
    }
  }

  async #lap(act: () => Promise<unknown>, patience: number): Promise<Lap> {
    await this.#page.evaluate((patience) => stopwatch.arm(patience), patience);
    await act();
    return this.#page.evaluate(() => stopwatch.lap);
  }

  async #closeOverlays(): Promise<void> {
    while (await this.#page.evaluate(() => finder.overlaid())) await this.#escape();
  }

  async #escape(): Promise<void> {
    await this.#page.keyboard.press('Escape');
    await this.#page.evaluate(() => stopwatch.painted());
  }

  #analysis(): Promise<string> {
    return this.#page.evaluate(() => stopwatch.analysis());
  }
}
