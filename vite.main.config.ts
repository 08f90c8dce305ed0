import { defineConfig } from 'vite';
import manifest from './package.json' with { type: 'json' };

// Development dependencies are bundled. Only `dependencies`, which carry binaries, are loaded at run time.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  ssr: { noExternal: true, external: [...Object.keys(manifest.dependencies), 'electron'] },
  build: {
    ssr: true,
    target: 'node20',
    outDir: 'dist',
    emptyOutDir: false,
    license: { fileName: 'bundled.json' },
    rolldownOptions: {
      input: {
        cli: 'src-main/shell/cli/main.ts',
        child: 'src-main/jobs/child.ts',
        'batch-job': 'src-main/jobs/cluster/batch-job.ts',
        electron: 'src-main/shell/electron/main.ts',
      },
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
    },
  },
});
