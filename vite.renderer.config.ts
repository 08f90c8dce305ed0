import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src-renderer',
  base: './',
  logLevel: 'warn',
  plugins: [svelte({ configFile: false })],
  build: {
    outDir: '../dist/renderer',
    emptyOutDir: true,
    license: { fileName: 'bundled.json' },
    target: 'esnext',
    // An older target would rewrite light-dark(), which saved figures need in order to switch to the light theme.
    cssTarget: 'chrome130',
    // The content security policy allows no font as a data URL.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1000,
    // jsPDF loads these only to print HTML, which we never ask of it.
    rolldownOptions: { external: ['canvg', 'dompurify', 'html2canvas'] },
  },
});
