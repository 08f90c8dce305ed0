import type { z } from 'zod';

/** Enough to list several hundred names. */
const LONGEST_MESSAGE = 10_000;

/** A mistake in the user's files or choices. Its message names the cause and the remedy, and is shown as it is. */
export class InputError extends Error {
  override name = 'InputError';

  constructor(message: string, options?: ErrorOptions) {
    // It may quote a name or a field of any length.
    super(
      message.length > LONGEST_MESSAGE ? `${message.slice(0, 4000)}…${message.slice(-1000)}` : message,
      options,
    );
  }
}

/** Checks outside data against a schema, and names the first thing wrong with it. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown, context = ''): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError([context, path.join('.'), message].filter(Boolean).join(': '));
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
  /** The system's, so that whoever knows which file was meant can word it. */
  code?: string;
}

/** As V8, DuckDB, the addon and the system put it. */
const OUT_OF_MEMORY =
  /^(Array buffer allocation failed|Failed to allocate memory|Out of Memory Error|std::bad_alloc|ENOMEM)/;
const MEMORY_RAN_OUT =
  'Memory ran out. Close other programs, or use fewer events or features. Nothing was lost.';

function codeOf(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  // DuckDB and the addon give only the system's words.
  if (error.message.includes('No space left on device')) return 'ENOSPC';
  if (/Dis[ck] quota exceeded/.test(error.message)) return 'EDQUOT';
  return 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function toFailure(error: unknown): Failure {
  const message = error instanceof Error ? error.message : String(error);
  if (error instanceof InputError) return { cause: 'input', message };
  if (error instanceof CancelledError) return { cause: 'cancelled', message };
  if (OUT_OF_MEMORY.test(message)) return { cause: 'input', message: MEMORY_RAN_OUT };
  return { cause: 'fault', message, code: codeOf(error) };
}

export function fromFailure({ cause, message, code }: Failure): Error {
  if (cause === 'input') return new InputError(message);
  return cause === 'cancelled' ? new CancelledError() : Object.assign(new Error(message), { code });
}

const FILE_CAUSES: Record<string, string | undefined> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of its path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EBUSY: 'another program has locked it',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'it would be larger than the system allows',
  ENAMETOOLONG: 'its name is too long',
};

/** Words a file system's refusal for the user, after `action`. Any other error is returned as it is. */
export function fileError(error: unknown, action: string): unknown {
  const cause = FILE_CAUSES[codeOf(error) ?? ''];
  return cause ? new InputError(`${action}: ${cause}.`) : error;
}
