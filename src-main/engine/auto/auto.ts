import {
  type AutoAccount,
  type AutoOptions,
  type AutoState,
  type AutoStep,
  NO_AUTO,
} from '../../contract/auto.ts';
import { CancelledError, InputError, toFailure } from '../../contract/errors.ts';
import type { RunRecord } from '../run-record.ts';
import { Attempt, type Services, subjectOf } from './attempt.ts';

/** Goes from loaded samples to a trained model within a time budget. */
export class Auto {
  #ended: AutoAccount[] = [];
  #attempt: Attempt | undefined;

  constructor(
    private readonly engine: Services,
    private readonly onChange: () => void,
  ) {}

  get state(): AutoState {
    const account = this.#attempt?.account ?? this.#ended.at(-1);
    if (!account) return NO_AUTO;
    const { left, ...told } = account;
    const running = this.#attempt !== undefined;
    return {
      ...told,
      running,
      stopping: this.#attempt?.isStopped ?? false,
      stale: !running && left !== subjectOf(this.engine),
    };
  }

  /** Oldest first, and as a session stores them: one that is under way will not go on when that is opened. */
  get accounts(): AutoAccount[] {
    if (!this.#attempt) return this.#ended;
    return [
      ...this.#ended,
      { ...structuredClone(this.#attempt.account), failure: toFailure(new CancelledError()) },
    ];
  }

  /** For another session. */
  replaceAll(accounts: AutoAccount[]): void {
    if (this.#attempt) this.#attempt.isAbandoned = true;
    this.#attempt = undefined;
    this.#ended = accounts;
  }

  /** How Auto came to that model, or to the one of which it is a retraining. Empty if it did not. */
  stepsTo(id: string): AutoStep[] {
    const { kind, used } = this.engine.runs.record(id);
    if (kind === 'retrain') return this.stepsTo(used[0].id);
    return this.#ended.findLast(({ model }) => model === id)?.steps ?? [];
  }

  /** Has it finish with its best so far. Says whether there was anything to stop. */
  stop(): boolean {
    if (!this.#attempt || this.#attempt.isStopped) return false;
    this.#attempt.stop();
    return true;
  }

  noticeEdit(): void {
    this.#attempt?.noticeEdit();
  }

  async run(options: AutoOptions): Promise<RunRecord> {
    const { takeSteps } = await import('./steps.ts');
    await this.engine.session.settled();
    if (this.#attempt) throw new InputError('Auto is already running.');
    const attempt = (this.#attempt = new Attempt(this.engine, options, this.onChange));
    this.onChange();
    try {
      return await takeSteps(attempt);
    } catch (error) {
      attempt.account.failure = toFailure(error);
      throw error;
    } finally {
      if (this.#attempt === attempt) {
        this.#attempt = undefined;
        this.#ended = [...this.#ended, attempt.account];
        this.onChange();
      }
    }
  }
}
