import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { ValuesOf } from '../../engine/flags/flag.ts';
import type { appFlags } from '../../engine/flags/index.ts';
import { installedFile } from '../../engine/install.ts';
import { electronBinary, launchEnvironment } from '../electron/launch.ts';
import { tell } from './progress.ts';
import { startEngine } from './setup.ts';

type OpenFlags = ValuesOf<typeof appFlags>;

/** An Electron that fails sooner than this never showed a window: it had no display, or no sandbox. */
const LAUNCH_MS = 10_000;

/** Resolves when the window closes, or at once with the reason why there can be none. */
async function openWindow({ files, seed, threads }: OpenFlags): Promise<string | null> {
  const binary = electronBinary();
  if (!binary) return 'The Electron binary is not installed';
  const env = launchEnvironment({ files: files.map((file) => resolve(file)), seed, threads });
  const started = performance.now();
  const electron = spawn(binary, [installedFile()], { stdio: 'inherit', env });
  const [status] = (await once(electron, 'exit').catch(() => [null])) as [number | null];
  if (status !== 0 && performance.now() - started < LAUNCH_MS) return 'Electron could not start';
  process.exitCode = status ?? 1;
  return null;
}

export async function openApp(flags: OpenFlags): Promise<void> {
  if (!flags.browser) {
    const obstacle = await openWindow(flags);
    if (obstacle === null) return;
    tell(`${obstacle}, so the same app is served to your browser.`);
  }
  const engine = await startEngine(flags);
  try {
    await engine.launch(flags.files);
    const { launchBrowser, serveToBrowser } = await import('../browser/server.ts');
    const { url } = await serveToBrowser(engine, flags.port ?? 0);
    console.log(url);
    tell('Separatrix is running at that address. Ctrl+C stops it.');
    if (flags.open) await launchBrowser(url, engine.folder);
  } catch (error) {
    await engine.close();
    throw error;
  }
}
