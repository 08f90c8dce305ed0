import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { installedFile } from '../../engine/install.ts';
import { electronBinary } from '../electron/binary.ts';
import { launchEnvironment } from '../electron/launch.ts';
import { type CommonFlags, integerBetween } from './command.ts';
import { tell } from './progress.ts';
import { startEngine } from './start-engine.ts';

interface OpenFlags extends CommonFlags {
  browser?: boolean;
  port?: number;
  open: boolean;
}

/** An Electron that fails sooner than this never showed a window: it had no display, or no sandbox. */
const LAUNCH_MS = 10_000;

export function declareOpen(program: Command): void {
  program
    .argument('[files...]', 'files to open in the app')
    .option('--browser', 'serve the app to a browser instead of opening its own window')
    .option('--port <n>', 'the port to serve it on (default: any free one)', integerBetween(0, 65535))
    .option('--no-open', 'print the address without starting a browser');
}

/** Resolves when the window closes, or at once with the reason why there can be none. */
async function openWindow(files: string[], { seed, threads }: OpenFlags): Promise<string | null> {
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

export async function openApp(files: string[], flags: OpenFlags): Promise<void> {
  if (!flags.browser) {
    const obstacle = await openWindow(files, flags);
    if (obstacle === null) return;
    tell(`${obstacle}, so the same app is served to your browser.`);
  }
  const engine = await startEngine(flags);
  try {
    await engine.launch(files);
    const { serveToBrowser } = await import('../browser/server.ts');
    const { url } = await serveToBrowser(engine, flags.port ?? 0);
    console.log(url);
    tell('Separatrix is running at that address. Ctrl+C stops it.');
    if (flags.open) await (await import('../browser/launch.ts')).launchBrowser(url, engine.folder);
  } catch (error) {
    await engine.close();
    throw error;
  }
}
