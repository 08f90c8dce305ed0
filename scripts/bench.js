// Bundles the benchmark as the product is bundled, and runs it. See test/bench/main.ts for its arguments.
import { fileURLToPath } from 'node:url';
import { build, loadConfigFromFile } from 'vite';
import { providePeers } from './peers.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
providePeers();

const { config } = await loadConfigFromFile({ command: 'build', mode: 'production' }, 'vite.main.config.ts');
await build({
  ...config,
  configFile: false,
  build: {
    ...config.build,
    outDir: '.cache/bench',
    emptyOutDir: true,
    rolldownOptions: { input: 'test/bench/main.ts', output: { chunkFileNames: '[name]-[hash].js' } },
  },
});
await import('../.cache/bench/main.js');
