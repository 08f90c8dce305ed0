// docs/learner-settings.md is generated here, from the learners' declarations.
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { allowedValues } from '../../../src-main/contract/settings.ts';
import { commonSettings } from '../../../src-main/learners/common-settings.ts';
import { learners } from '../../../src-main/learners/index.ts';

function table(entries) {
  const rows = entries.map(([name, setting]) => {
    const { search } = setting;
    const isExplained = setting !== commonSettings[name] && setting.help === commonSettings[name]?.help;
    const meaning = isExplained ? 'As for every learner.' : setting.help;
    const tuned = search ? `${search.low} to ${search.high}${search.scale === 'log' ? ', log' : ''}` : '';
    return `| \`${name}\` | ${setting.default} | ${allowedValues(setting)} | ${tuned} | ${meaning} |`;
  });
  return ['| Setting | Default | Takes | Tuned over | Meaning |', '|-|-|-|-|-|', ...rows].join('\n');
}

function section({ name, title, summary, settings }) {
  const own = Object.entries(settings).filter(([key, setting]) => setting !== commonSettings[key]);
  return `## ${title} (\`${name}\`)\n\n${summary}\n\n${table(own)}`;
}

test('the settings page is current (run with -u to rewrite it)', async () => {
  const page = [
    '# Settings of the learners',
    'Give them in the Train step, or as `--set NAME=VALUE`. [Training](training.md) explains the methods.',
    `## Every learner\n\n${table(Object.entries(commonSettings))}`,
    ...learners.map(section),
  ].join('\n\n');
  const formatted = await format(page, {
    ...(await resolveConfig('docs/learner-settings.md')),
    parser: 'markdown',
  });
  await expect(formatted).toMatchFileSnapshot('../../../docs/learner-settings.md');
});
