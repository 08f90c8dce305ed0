import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import svelte from 'eslint-plugin-svelte';
import globals from 'globals';
import ts from 'typescript-eslint';
import { strayState } from './scripts/stray-state-rule.js';

export default defineConfig(
  { ignores: ['dist', 'build', 'release', 'test-results', '.cache'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { ignores: ['src-renderer/**'], languageOptions: { globals: globals.node } },
  { files: ['src-renderer/**', 'test/e2e/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  { rules: { eqeqeq: 'error' } },
  {
    files: ['src-main/**/*.ts', 'src-renderer/**/*.{ts,svelte}'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['src-main/**/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
  {
    files: ['src-main/**/*.ts'],
    // Binned columns are only a cache, which is not worth a wait.
    ignores: ['src-main/io/files/held-files.ts', 'src-main/frames/binned.ts'],
    rules: {
      'no-restricted-imports': [
        'error',
        ...['node:fs', 'node:fs/promises'].map((name) => ({
          name,
          importNames: ['rename', 'renameSync'],
          message: 'On Windows a rename must wait for a virus scanner. Use io/files/held-files.ts.',
        })),
      ],
    },
  },
  { plugins: { local: { rules: { 'stray-state': strayState } } } },
  // The controls, the theme and the manual belong to the window, whatever its session.
  {
    files: ['src-renderer/{app,marks,plots,screens,session}/**/*.{ts,svelte}'],
    rules: { 'local/stray-state': 'error' },
  },
  {
    files: ['src-renderer/screens/**/*.{ts,svelte}'],
    // What is entered in a dialog or a drop-down ends as one edit, or as none.
    ignores: ['**/*Dialog.svelte', '**/{ColumnPicker,ExpressionField,FunctionList}.svelte'],
    rules: { 'local/stray-state': ['error', { fields: true }] },
  },
  { files: ['**/*.svelte'], rules: { 'svelte/no-at-html-tags': 'error' } },
);
