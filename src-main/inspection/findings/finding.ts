import type { Finding } from '../../contract/findings.ts';

/** A problem waits for the user's decision. */
export function problem(
  kind: string,
  columns: string[],
  message: string,
  ...fixes: Finding['fixes']
): Finding {
  return { kind, columns, message, handled: false, fixes };
}

/** A note tells of something that the analysis already deals with. Its fixes undo that. */
export const note: typeof problem = (...parts) => ({ ...problem(...parts), handled: true });
