import { toFailure } from '../../src-main/contract/errors.ts';

/** Something that the user asked for, whose error is shown where they asked. */
export class Action {
  busy = $state(false);
  error = $state<string | null>(null);

  async run(work: () => unknown): Promise<void> {
    this.busy = true;
    this.error = null;
    try {
      await work();
    } catch (error) {
      const { cause, message } = toFailure(error);
      if (cause !== 'cancelled') this.error = message;
    } finally {
      this.busy = false;
    }
  }
}
