import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { FORMAT_VERSION } from '../contract/format-version.ts';
import { writeText } from '../io/files/atomic-write.ts';
import { migrate } from './migrations/index.ts';
import { modelFile, withoutCut } from './model-file.ts';
import { RUNS_FOLDER, type SessionIndex } from './session-file.ts';
import { readText, readVersioned } from './versioned-json.ts';

/** Rewrites the results and models of an older session, in our own copy of its files under `folder`. */
export async function migrateRuns(
  { runs }: SessionIndex,
  version: number,
  folder: string,
  name: string,
): Promise<void> {
  if (version === FORMAT_VERSION) return;
  for (const { id, kind } of runs.filter(({ failure }) => !failure)) {
    const [result, model] = ['result.json', 'model.json'].map((file) => join(folder, RUNS_FOLDER, id, file));
    const stored: unknown = await readText(result, name)
      .then(JSON.parse)
      .catch(() => {
        throw new InputError(`A result in ${name} is damaged.`);
      });
    await writeText(result, JSON.stringify(migrate('result', stored, version, name, kind)));
    if (existsSync(model))
      await writeText(model, withoutCut(await readVersioned(modelFile, model, `A model in ${name}`)));
  }
}
