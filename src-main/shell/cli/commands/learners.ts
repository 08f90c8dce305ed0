import { allowedValues } from '../../../contract/settings.ts';
import type { Command } from '../command.ts';
import { paragraphs, table } from '../text.ts';

export const learners: Command<'learners'> = async (engine, { names }) => {
  const { findLearner } = await import('../../../learners/index.ts');
  const all = await engine.api.learners({});
  const named = names.map((name) => findLearner(name));
  const settingsTables = named.map(({ settings }) =>
    table(
      ['Setting', 'Default', 'Takes', 'Meaning'],
      Object.entries(settings).map(([name, setting]) => [
        name,
        String(setting.default),
        allowedValues(setting),
        setting.help,
      ]),
    ),
  );
  return {
    json: { learners: named.length > 0 ? named : all },
    text:
      paragraphs(...settingsTables) ||
      table(
        ['Name', 'Learner', 'Use'],
        all.map(({ name, title, summary }) => [name, title, summary]),
      ),
  };
};
