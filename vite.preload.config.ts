import { defineConfig } from 'vite';

// A sandboxed preload must be one CommonJS file.
export default defineConfig({
  logLevel: 'warn',
  publicDir: false,
  build: {
    emptyOutDir: false,
    lib: { entry: 'src-main/shell/electron/preload.ts', formats: ['cjs'], fileName: 'preload' },
    rolldownOptions: { external: ['electron'] },
  },
});
