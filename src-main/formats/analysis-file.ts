import { dirname, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { type Analysis, analysisSchema } from '../contract/analysis.ts';
import { InputError } from '../contract/errors.ts';
import { FORMAT_VERSION } from '../contract/format-version.ts';
import { writeText } from '../io/files/atomic-write.ts';
import { type JsonFormat, parseVersioned, readVersioned } from './versioned-json.ts';

const header = { format: 'separatrix-analysis', version: FORMAT_VERSION } as const;

const analysisFile: JsonFormat<Analysis> = {
  format: header.format,
  title: 'analysis',
  // Strict, so that a key mistyped by hand is not passed over.
  schema: z
    .strictObject({ ...analysisSchema.shape, format: z.string(), version: z.literal(header.version) })
    .transform((file) => analysisSchema.parse(file)),
};

export function withPaths(analysis: Analysis, pathOf: (path: string) => string): Analysis {
  const samples = analysis.samples.map((sample) => ({
    ...sample,
    sources: sample.sources.map((source) => ({
      ...source,
      path: pathOf(source.path),
      ...(source.friends && {
        friends: source.friends.map((friend) => ({ ...friend, path: pathOf(friend.path) })),
      }),
    })),
  }));
  return { ...analysis, samples };
}

/** An analysis that is spelt out in a command. Those of version 1 did not say their version. */
export function parseAnalysis(json: string): Analysis {
  let content: object;
  try {
    content = JSON.parse(json);
  } catch {
    throw new InputError('Cannot read the analysis: it is not JSON.');
  }
  return parseVersioned(analysisFile, JSON.stringify({ ...header, version: 1, ...content }), 'The analysis');
}

/** Its paths are relative to the file, so that it can move with its events. */
export async function readAnalysis(path: string): Promise<Analysis> {
  return withPaths(await readVersioned(analysisFile, path), (source) => resolve(dirname(path), source));
}

export function writeAnalysis(path: string, analysis: Analysis): Promise<void> {
  const portable = withPaths(analysis, (source) => relative(dirname(path), source).replaceAll(sep, '/'));
  return writeText(path, `${JSON.stringify({ ...header, ...portable }, null, 2)}\n`);
}
