import { type Analysis, emptyAnalysis } from '../contract/analysis.ts';

const MOST_UNDOS = 500;

/** The analysis and its history. Undo is the previous document. */
export class Session {
  readonly #history: Analysis[] = [emptyAnalysis()];
  readonly #check: (analysis: Analysis) => Promise<void>;
  readonly #onChange: () => void;
  #position = 0;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(check: (analysis: Analysis) => Promise<void>, onChange: () => void) {
    this.#check = check;
    this.#onChange = onChange;
  }

  get analysis(): Analysis {
    return this.#history[this.#position];
  }

  get canUndo(): boolean {
    return this.#position > 0;
  }

  get canRedo(): boolean {
    return this.#position < this.#history.length - 1;
  }

  /** One undoable step. If `edit` or the check of its result throws, nothing changes. */
  change(edit: (analysis: Analysis) => Analysis | Promise<Analysis>): Promise<void> {
    return this.#inTurn(async () => {
      const edited = await edit(this.analysis);
      if (JSON.stringify(edited) === JSON.stringify(this.analysis)) return;
      await this.#check(edited);
      this.#history.splice(this.#position + 1, Infinity, edited);
      if (this.#position < MOST_UNDOS) this.#position++;
      else this.#history.shift();
    });
  }

  /** -1 undoes and 1 redoes. */
  step(direction: -1 | 1): Promise<void> {
    return this.#inTurn(() => {
      if (direction < 0 ? this.canUndo : this.canRedo) this.#position += direction;
    });
  }

  /** Starts a new history from what `load` gives, with no edit slipping in while it works. */
  restart(load: () => Promise<Analysis>): Promise<void> {
    return this.#inTurn(async () => {
      this.#history.splice(0, Infinity, await load());
      this.#position = 0;
    });
  }

  /** Waits for the changes already asked for. */
  async settled(): Promise<void> {
    await this.#lastChange;
  }

  /** Each change starts from the result of the one before, however fast they arrive. */
  #inTurn(change: () => void | Promise<void>): Promise<void> {
    const done = this.#lastChange.then(change).then(this.#onChange);
    this.#lastChange = done.catch(() => undefined);
    return done;
  }
}
