import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();
const script = (code, attributes = '') => `<script lang="ts"${attributes}>${code}</script>`;
const typed = `${script("let text = $state('');")}<SearchField bind:value={text} />`;

test.each([
  ['state in a module', 'view.svelte.ts', 'export const view = $state({});', 1],
  ['a variable in a module', 'view.ts', 'export let count = 0;', 1],
  [
    'state in a class',
    'view.svelte.ts',
    'class View { tab = $state.raw(0); } export const view = new View();',
    1,
  ],
  ["a component's module", 'View.svelte', script('const action = new Action();', ' module'), 1],
  ['what is typed in a screen', 'View.svelte', typed, 1],
  ['what is typed in a dialog', 'ViewDialog.svelte', typed, 0],
  [
    'a measured size',
    'View.svelte',
    `${script('let width = $state(0);')}<p bind:clientWidth={width}></p>`,
    0,
  ],
  ['declared state', 'view.ts', "export const view = remembered('view', { search: '' });", 0],
])('the linter tells whether %s would escape the session', async (_, name, code, count) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: `src-renderer/screens/${name}` });
  expect(messages.filter(({ fatal }) => fatal)).toEqual([]);
  expect(messages.filter(({ ruleId }) => ruleId === 'local/stray-state')).toHaveLength(count);
});
