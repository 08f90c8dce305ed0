import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { allowedValues } from '../../../src-main/contract/settings.ts';
import { commonSettings } from '../../../src-main/learners/common-settings.ts';
import { learners } from '../../../src-main/learners/index.ts';

function table(entries) {
  const rows = entries.map(([name, setting]) => {
    const { search } = setting;
    const tuned = search ? `${search.low} to ${search.high}${search.scale === 'log' ? ', log' : ''}` : '';
    return `| \`${name}\` | ${setting.default} | ${allowedValues(setting)} | ${tuned} | ${setting.help} |`;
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
    "Give them in the Train step, or as `--set NAME=VALUE`. [learners.md](learners.md) explains the methods. This page is generated from the learners' declarations by `test/unit/learners/reference-page.test.ts`.",
    `## Every learner\n\n${table(Object.entries(commonSettings))}`,
    ...learners.map(section),
  ].join('\n\n');
  const formatted = await format(page, {
    ...(await resolveConfig('docs/learner-settings.md')),
    parser: 'markdown',
  });
  await expect(formatted).toMatchFileSnapshot('../../../docs/learner-settings.md');
});
