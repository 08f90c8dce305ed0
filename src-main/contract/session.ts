import { z } from 'zod';
import { byId, call, type CallsOf, nothing, path } from './calls.ts';

export const SESSION_EXTENSION = '.separatrix';

/** A saved session, or an analysis. */
export const isSessionPath = (path: string): boolean => /\.(separatrix|json)$/i.test(path);

/** On Windows, so much as looking at such a path signs in to its host. */
export const isNetworkPath = (path: string): boolean => /^[\\/]{2}/.test(path);

/** The window's own state, such as its tabs and forms, under the names by which its views declare it. */
export const viewsSchema = z.record(z.string(), z.json());
export type Views = z.infer<typeof viewsSchema>;

/** A `Failure` as a session stores it. */
export const failureSchema = z.object({
  cause: z.enum(['input', 'cancelled', 'fault']),
  message: z.string(),
});

export interface SessionState {
  /** Another one whenever the session is replaced. */
  id: string;
  /** Null until it is saved. */
  path: string | null;
  unsaved: boolean;
  /** Rises when another session is opened or the events are read afresh, so that every view asks again. */
  epoch: number;
  views: Views;
}

/** An original file that is no longer as it was read. */
export interface SourceChange {
  path: string;
  change: 'changed' | 'missing';
  /** The session has no copy of its events, as with a Parquet file for which there was no room. */
  isNeeded?: true;
}

/** Work that was autosaved by an app that ended without saving it. */
export interface Unsaved {
  id: string;
  /** Its session's file, or else its samples. */
  title: string;
  /** In milliseconds since 1970. */
  time: number;
}

/** Those that replace the session discard unsaved changes, so the window asks first. */
export const sessionCalls = {
  newSession: call()(nothing),
  /** A saved session, or an analysis as JSON. A file that cannot be opened changes nothing. */
  openSession: call()(z.object({ path })),
  /** `conflict` means that something else has written the session's own file since, and that nothing was saved. */
  saveSession: call<'saved' | 'conflict'>()(z.object({ path, overwrite: z.boolean().default(false) })),
  /** The analysis alone, as readable JSON that `run` replays. */
  saveAnalysis: call()(z.object({ path })),
  earlierSessions: call<{ recent: string[]; unsaved: Unsaved[] }>()(nothing),
  recoverUnsaved: call()(byId),
  discardUnsaved: call()(byId),
  sourceChanges: call<SourceChange[]>()(nothing),
  /** Reads changed files again, and `moved` ones from their new paths. */
  reloadSources: call()(z.object({ moved: z.array(z.object({ from: path, to: path })).default([]) })),
  /** It is ignored once `session` has been replaced. A change that `isWork` leaves the session unsaved. */
  rememberViews: call()(
    z.object({ session: z.string(), views: viewsSchema, isWork: z.boolean().default(false) }),
  ),
};
export type SessionApi = CallsOf<typeof sessionCalls>;
