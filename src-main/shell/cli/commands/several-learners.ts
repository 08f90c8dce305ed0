import type { Command } from 'commander';
import { InputError } from '../../../contract/errors.ts';
import type { Engine } from '../../../engine/engine.ts';
import { readSettings } from '../learner-flags.ts';

export interface SeveralLearnersFlags {
  models?: string[];
  set?: string[];
}

export function addSeveralLearnersFlags(command: Command, models: string): Command {
  return command
    .option('--models <name...>', models)
    .option('--set <model.name=value...>', 'settings of the learners, such as bdt.depth=4');
}

/** Checks the flags, puts their settings in the analysis, and gives the learners' names. */
export async function applySeveralLearnersFlags(
  engine: Engine,
  { models, set = [] }: SeveralLearnersFlags,
): Promise<string[]> {
  const { findLearner, learners } = await import('../../../learners/index.ts');
  const chosen = [...new Set(models?.flatMap((names) => names.split(',')).map(findLearner) ?? learners)];
  const stray = set.find((pair) => !chosen.some(({ name }) => pair.startsWith(`${name}.`)));
  if (stray !== undefined)
    throw new InputError(`--set takes MODEL.NAME=VALUE here, for one of the chosen models, not "${stray}".`);
  const settings = chosen.map(({ name, settings: declared }) => {
    const own = set.filter((pair) => pair.startsWith(`${name}.`)).map((pair) => pair.slice(name.length + 1));
    return [name, readSettings(declared, own)];
  });
  await engine.api.edit({ edit: { settings: Object.fromEntries(settings) } });
  return chosen.map(({ name }) => name);
}
