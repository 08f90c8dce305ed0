/** A mistake in the user's files or choices. Its message names the cause and the remedy, and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The user stopped the job. */
export class CancelledError extends Error {
  override name = 'CancelledError';

  constructor() {
    super('Cancelled.');
  }
}

/** An error as it crosses between processes. */
export interface Failure {
  cause: 'input' | 'cancelled' | 'fault';
  message: string;
}

export function toFailure(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof InputError) return { cause: 'input', message };
  return { cause: error instanceof CancelledError ? 'cancelled' : 'fault', message };
}

export function fromFailure({ cause, message }: Failure): Error {
  if (cause === 'input') return new InputError(message);
  return cause === 'cancelled' ? new CancelledError() : new Error(message);
}
