// session.json, the index of a saved session. Its files are named relative to it.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { analysisSchema } from '../contract/analysis.ts';
import { autoAccountSchema } from '../contract/auto.ts';
import { FORMAT_VERSION } from '../contract/format-version.ts';
import { runKinds, type RunName } from '../contract/runs/index.ts';
import { failureSchema, viewsSchema } from '../contract/session.ts';
import { storedTableSchema } from '../contract/sources.ts';
import type { JsonFormat } from './versioned-json.ts';

export const INDEX_NAME = 'session.json';
export const RUNS_FOLDER = 'runs';
/** In a search's folder. */
export const TRIALS_NAME = 'trials.json';
export const sessionHeader = { format: 'separatrix-session', version: FORMAT_VERSION } as const;

const count = z.int().nonnegative();
const runId = z.string().regex(/^[0-9a-f]{20}$/);

/** Nothing else may be in the archive or named by its index, so a session cannot reach a file outside itself. */
export const PART_NAME = /^events\/\d+\.parquet$/;
export const RUN_FILE_NAME = /^runs\/[0-9a-f]{20}\/[a-z][a-z0-9-]*\.(json|f64|sha256)$/;

/** The files that a session keeps of a run, named from the workspace. A run's folder may also hold passing work. */
export async function filesOfRun(workspace: string, id: string): Promise<string[]> {
  const folder = join(workspace, RUNS_FOLDER, id);
  const found = existsSync(folder) ? await readdir(folder) : [];
  return found.map((name) => `${RUNS_FOLDER}/${id}/${name}`).filter((name) => RUN_FILE_NAME.test(name));
}

const runSchema = z.object({
  id: runId,
  kind: z.enum(Object.keys(runKinds) as RunName[]),
  /** That of its kind when it ran. */
  version: count,
  options: z.unknown(),
  /** An index into `analyses`. */
  analysis: count,
  request: z.object({
    input: z.unknown(),
    parts: z.array(z.enum(['train', 'test', 'labelled', 'data', 'all'])),
    columns: z.array(z.string()),
    auxiliary: z.array(z.string()).optional(),
    weights: z.object({ signals: z.unknown().optional() }).optional(),
    variations: z.array(z.string()).optional(),
    byProcess: z.boolean().optional(),
  }),
  used: z.array(runId),
  /** The fingerprints of its sources when it ran. */
  sources: z.string(),
  /** Null for a finished run, whose result.json is in its folder. */
  failure: failureSchema.nullable(),
  points: z.array(z.unknown()),
});

const indexSchema = z.object({
  format: z.literal(sessionHeader.format),
  version: z.literal(sessionHeader.version),
  /** Today's first, then those that runs were made on. */
  analyses: z.array(analysisSchema).min(1),
  tables: z.array(storedTableSchema),
  runs: z.array(runSchema),
  /** Oldest first. */
  auto: z.array(autoAccountSchema),
  views: viewsSchema,
  /** Only in an autosave: the file that the session came from. */
  path: z.string().nullish(),
});
export type SessionIndex = z.infer<typeof indexSchema>;

export const sessionFile: JsonFormat<SessionIndex> = {
  format: sessionHeader.format,
  title: 'session',
  schema: indexSchema,
};

export function partPaths(tables: SessionIndex['tables']): string[] {
  return tables.flatMap(({ parts }) => parts.map(({ path }) => path));
}

export function withPartPaths(index: SessionIndex, pathOf: (path: string) => string): SessionIndex {
  const tables = index.tables.map((table) => ({
    ...table,
    parts: table.parts.map((part) => ({ ...part, path: pathOf(part.path) })),
  }));
  return { ...index, tables };
}
