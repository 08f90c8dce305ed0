import type { Command } from 'commander';
import {
  findSetting,
  parseSetting,
  type SettingDeclarations,
  type SettingValues,
} from '../../contract/settings.ts';
import type { Engine } from '../../engine/engine.ts';
import { splitPair } from './command.ts';

export interface LearnerFlags {
  model?: string;
  set?: string[];
}

export function addLearnerFlags(command: Command): Command {
  return command
    .option(
      '--model <name>',
      'the learner (default: bdt); "separatrix learners" lists them with their settings',
    )
    .option('--set <name=value...>', 'settings of the learner');
}

/** The values of `--set`, checked and typed. */
export function readSettings(declarations: SettingDeclarations, pairs: string[] = []): SettingValues {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name, value] = splitPair('--set', pair);
      return [name, parseSetting(name, findSetting(declarations, name), value)];
    }),
  );
}

/** Called before any file is read, so that a wrong setting is refused at once. */
export async function applyLearnerFlags(engine: Engine, { model = 'bdt', set }: LearnerFlags): Promise<void> {
  const { findLearner } = await import('../../learners/index.ts');
  const { name, settings } = findLearner(model);
  await engine.api.edit({ edit: { learner: name, settings: { [name]: readSettings(settings, set) } } });
}
