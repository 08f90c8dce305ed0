import { fileError, InputError } from '../contract/errors.ts';

/** Why a file cannot be read, worded to follow "Cannot read FILE: ", and with no full stop. */
export class Refusal extends Error {}

/** Words a reader's or the system's refusal for the user. Any other error is returned as it is. */
export const readError = (error: unknown, path: string): unknown =>
  error instanceof Refusal
    ? new InputError(`Cannot read ${path}: ${error.message}.`)
    : fileError(error, `Cannot read ${path}`);
