// The help is the manual itself: the pages directly under docs/, in the order of the README's table.
import { lexer, type Token } from 'marked';
import readme from '../../README.md?raw';

/** A heading, and what follows up to the next one. */
export interface Section {
  /** As the pages link to it: `data.md#the-split`, or `data.md` for a page's first. */
  link: string;
  heading: string;
  tokens: Token[];
}

export interface Page {
  file: string;
  title: string;
  sections: Section[];
}

const texts = import.meta.glob<string>('../../docs/*.md', { query: '?raw', import: 'default', eager: true });

/** GitHub's rule, so that one link serves both. */
export const anchorOf = (heading: string): string =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function readPage(file: string): Page {
  const sections: Section[] = [];
  for (const token of lexer(texts[`../../docs/${file}`])) {
    if (token.type === 'heading') {
      const link = token.depth === 1 ? file : `${file}#${anchorOf(token.text)}`;
      sections.push({ link, heading: token.text.replaceAll('`', ''), tokens: [] });
    }
    sections[sections.length - 1].tokens.push(token);
  }
  return { file, title: sections[0].heading, sections };
}

const contents = readme.slice(readme.indexOf('## Manual'));
export const pages = [...contents.matchAll(/\(docs\/([\w-]+\.md)\)/g)].map(([, file]) => readPage(file));

export const pageAt = (link: string): Page | undefined =>
  pages.find(({ file }) => file === link.split('#')[0]);
