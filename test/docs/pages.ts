import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { lexer, walkTokens } from 'marked';

export const project = resolve(import.meta.dirname, '../..');

const pagesIn = (folder) =>
  readdirSync(join(project, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

export const userPages = pagesIn('docs');
export const developerPages = pagesIn('docs/development');
export const pages = ['README.md', ...userPages, ...developerPages];

/** A page's tokens of one type, at any depth. */
export function tokensOf(page, type) {
  const found = [];
  walkTokens(lexer(readFileSync(join(project, page), 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** The lines of a page's code blocks, with continued lines joined. */
export const codeLines = (page) =>
  tokensOf(page, 'code').flatMap(({ text }) => text.replaceAll('\\\n', '').split('\n'));
