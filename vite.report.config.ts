import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { defineConfig, type Plugin } from 'vite';
import renderer from './vite.renderer.config.ts';

const source = (name: string): string => resolve(import.meta.dirname, 'src-renderer/report', name);

/** Replaces the bundle with one page that holds it. */
const onePage: Plugin = {
  name: 'one-page',
  enforce: 'post',
  generateBundle(_, bundle) {
    const parts: Record<string, string> = {};
    for (const [name, file] of Object.entries(bundle)) {
      if (file.type === 'asset') parts.style = String(file.source);
      // Either of these would end the script's element early, or keep it from ending.
      else parts.script = file.code.replaceAll(/<(?=\/script|!--)/gi, '\\x3C');
      Reflect.deleteProperty(bundle, name);
    }
    parts.hash = createHash('sha256').update(parts.script).digest('base64');
    const page = readFileSync(source('template.html'), 'utf8');
    this.emitFile({
      type: 'asset',
      fileName: 'template.html',
      source: page.replaceAll(/{{(style|script|hash)}}/g, (_, part: string) => parts[part]),
    });
  },
};

/** The report saves no figure, so it need not carry the font that a saved one embeds. */
const withoutFigureFont: Plugin = {
  name: 'without-figure-font',
  enforce: 'pre',
  load: (id) => (id.endsWith('.ttf?url') ? "export default '';" : null),
};

// The window's own views, answered from a recording in place of the engine.
export default defineConfig({
  ...renderer,
  mode: 'report',
  plugins: [renderer.plugins, withoutFigureFont, onePage],
  resolve: { alias: [{ find: /^\..*\/client\.ts$/, replacement: source('recording.ts') }] },
  build: {
    ...renderer.build,
    outDir: '../dist/report',
    license: false,
    assetsInlineLimit: Infinity,
    cssCodeSplit: false,
    modulePreload: false,
    rolldownOptions: {
      input: source('main.ts'),
      external: ['jspdf', 'svg2pdf.js'],
      output: { codeSplitting: false },
    },
  },
});
