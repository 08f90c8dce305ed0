import { type Analysis, emptyAnalysis } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';

const MAX_UNDOS = 500;

/** The analysis and its history. Undo is the previous document. */
export class Session {
  readonly #history: Analysis[] = [emptyAnalysis()];
  #position = 0;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly check: (analysis: Analysis) => Promise<void>,
    private readonly onChange: () => void,
  ) {}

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
      await this.check(edited);
      this.#history.splice(this.#position + 1, Infinity, edited);
      if (this.#position < MAX_UNDOS) this.#position++;
      else this.#history.shift();
    });
  }

  /** Whether that step would show data that are blinded now. */
  unblinds(direction: -1 | 1): boolean {
    const next: Analysis | undefined = this.#history[this.#position + direction];
    return !this.analysis.evaluation.unblinded && next?.evaluation.unblinded === true;
  }

  /** -1 undoes and 1 redoes. What has been seen cannot be undone, so a step that unblinds needs leave. */
  step(direction: -1 | 1, mayUnblind = false): Promise<void> {
    return this.#inTurn(() => {
      if (this.unblinds(direction) && !mayUnblind)
        throw new InputError('That step would unblind the data, so it was not taken.');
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
    const done = this.#lastChange.then(change).then(this.onChange);
    this.#lastChange = done.catch(() => undefined);
    return done;
  }
}
