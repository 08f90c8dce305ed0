import { resolve, win32 } from 'node:path';
import type { Analysis } from '../../../contract/analysis.ts';
import { InputError } from '../../../contract/errors.ts';
import type { Engine } from '../../../engine/engine.ts';
import type { Pair } from '../../../engine/flags/flag.ts';
import type { FlagsOf } from '../../../engine/flags/index.ts';
import type { Command } from '../command.ts';
import { modelOutcome } from '../model-outcome.ts';
import { tell } from '../progress.ts';

/** The old file is named by its path, its own name, or its sample. The path may be Windows's, on any system. */
function readReplacement({ samples }: Analysis, [name, to]: Pair): { from: string; to: string } {
  const sources = samples.flatMap((sample) =>
    sample.sources.flatMap(({ path, friends = [] }) => [
      { path, sample: sample.name },
      ...friends.map((friend) => ({ path: friend.path, sample: friend.path })),
    ]),
  );
  const named = sources.filter(
    ({ path, sample }) => [path, win32.basename(path), sample].includes(name) || path === resolve(name),
  );
  const paths = [...new Set(named.map(({ path }) => path))];
  if (paths.length === 1) return { from: paths[0], to };
  const known = [...new Set(sources.map(({ path }) => path))].join(', ');
  throw new InputError(
    `"${name}" names ${paths.length} of the analysis's files, and --replace needs one. They are: ${known}.`,
  );
}

async function useNewFiles(engine: Engine, { replace = [], reload }: FlagsOf<'run'>): Promise<void> {
  const moved = replace.map((pair) => readReplacement(engine.session.analysis, pair));
  if (reload || moved.length > 0) return void (await engine.api.reloadSources({ moved }));
  for (const { path, change } of await engine.api.sourceChanges({})) {
    if (change === 'changed')
      tell(`${path} has changed. The session's own copy is used; --reload reads it afresh.`);
  }
}

export const run: Command<'run'> = async (engine, flags) => {
  await engine.api.openSession({ path: flags.path });
  await engine.outputs.checkPlan();
  const { currentTrainings, replay } = await import('../../../engine/models.ts');
  const trainings = currentTrainings(engine);
  await useNewFiles(engine, flags);
  if (flags.seed !== undefined) await engine.api.edit({ edit: { seed: flags.seed } });
  return modelOutcome(engine, await replay(engine, trainings), flags);
};
