/** Parsed JSON in an older layout, which no schema describes any longer. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Stored = any;

/** Takes each kind of stored document from one format version to the next. */
export interface Migration {
  /** An analysis file may leave out any key. */
  analysis(analysis: Stored): Stored;
  model(model: Stored): Stored;
  /** A session's index, with the analyses in it. */
  session(index: Stored): Stored;
  /** The result of a finished run of that kind. */
  result(result: Stored, kind: string): Stored;
}
