// Whatever the manual points at exists.
import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { commands } from '../../src-main/shell/cli/commands/index.ts';
import { anchorOf, pages as help } from '../../src-renderer/help/manual.ts';
import { cli } from '../support/cli.ts';
import { codeLines, developerPages, pages, project, tokensOf, userPages } from './pages.ts';

const spansOf = (page) => tokensOf(page, 'codespan').map(({ text }) => text);
const allOf = (texts, pattern) =>
  texts.flatMap((text) => [...text.matchAll(pattern)].map(([, found]) => found));
const FLAG = /(?:^|\s)(--[a-z][a-z-]*)/g;

const names = Object.keys(commands);
const usage = [[], ...names.map((name) => [name])].map((words) => cli(...words, '--help').stdout);
const flags = new Set(allOf(usage, FLAG));

test("the README's table, and so the app's help, has every page for users once, and none for developers", () => {
  expect(help.map(({ file }) => `docs/${file}`).sort()).toEqual(userPages.toSorted());
});

test('the README links to every page for developers', () => {
  const linked = tokensOf('README.md', 'link').map(({ href }) => href);
  expect(developerPages.filter((page) => !linked.includes(page))).toEqual([]);
});

test('the manual names every command and flag', () => {
  const named = new Set(allOf([...userPages.flatMap(spansOf), ...userPages.flatMap(codeLines)], FLAG));
  expect([...flags].filter((flag) => !named.has(flag))).toEqual([]);
  const words = new Set(spansOf('docs/command-line.md').map((span) => span.split(' ')[0]));
  expect(names.filter((name) => !words.has(name))).toEqual([]);
});

describe.each([...pages, 'CHANGELOG.md'])('%s', (page) => {
  test('links to pages and headings that exist', () => {
    const broken = [...tokensOf(page, 'link'), ...tokensOf(page, 'image')].filter(({ href }) => {
      if (href.startsWith('https:')) return false;
      const [file, heading] = href.split('#');
      const path = file ? posix.join(posix.dirname(page), file) : page;
      if (!existsSync(join(project, path))) return true;
      return heading && !tokensOf(path, 'heading').some(({ text }) => anchorOf(text) === heading);
    });
    expect(broken.map(({ href }) => href)).toEqual([]);
  });

  test('names flags that exist', () => {
    const aboutOurs = spansOf(page).filter(
      (span) => names.some((name) => span.startsWith(`${name} `)) || /^(--|separatrix )/.test(span),
    );
    // These pages are about other programs' flags.
    const named = /install|benchmarks|performance|testing/.test(page) ? [] : allOf(aboutOurs, FLAG);
    expect(named.filter((flag) => !flags.has(flag))).toEqual([]);
  });

  test('names scripts and source files that exist', () => {
    const scripts = allOf([...spansOf(page), ...codeLines(page)], /npm run ([\w:-]+)/g);
    expect(scripts.filter((name) => !(name in manifest.scripts))).toEqual([]);
    const paths = spansOf(page).filter((span) =>
      /^(src-\w+|native|test|scripts|resources\/exports)\/[\w./-]*$/.test(span),
    );
    expect(paths.filter((path) => !existsSync(join(project, path)) && !path.includes('centroid'))).toEqual(
      [],
    );
  });
});
