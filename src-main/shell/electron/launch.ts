import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** What one start of the app asks for. Paths are absolute. */
export interface Launch {
  files: string[];
  seed?: number;
  threads?: number;
}

/** The command line has parsed its flags already, and hands them over in the environment. */
export function launchEnvironment(launch: Launch): NodeJS.ProcessEnv {
  return { ...process.env, ELECTRON_RUN_AS_NODE: undefined, SEPARATRIX_LAUNCH: JSON.stringify(launch) };
}

export function readLaunch({ argv, env }: NodeJS.Process, isPackaged: boolean): Launch {
  if (env.SEPARATRIX_LAUNCH) return JSON.parse(env.SEPARATRIX_LAUNCH) as Launch;
  // Switches are Chromium's. An Electron that is not packaged is first given the app's folder.
  const operands = argv.filter((argument) => !argument.startsWith('-')).slice(isPackaged ? 1 : 2);
  // Linux file managers may pass URLs.
  return {
    files: operands.map((file) => (file.startsWith('file://') ? fileURLToPath(file) : resolve(file))),
  };
}

/** What a second start tells the first. It is one ASCII string, as Electron has garbled data with zero bytes in it. */
export function handOver({ files }: Launch): { files: string } {
  return { files: encodeURIComponent(JSON.stringify(files)) };
}

/** Electron gives null for data that it could not carry. */
export function filesOf(handedOver: unknown): string[] {
  return handedOver
    ? (JSON.parse(decodeURIComponent((handedOver as { files: string }).files)) as string[])
    : [];
}

/** The installed Electron, or null. Importing its package under Node would start a download instead. */
export function electronBinary(): string | null {
  // The installed app's command line is Electron itself, acting as Node.
  if (process.versions.electron) return process.execPath;
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('electron'));
    const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
    return existsSync(binary) ? binary : null;
  } catch {
    return null;
  }
}

/** The installer's and the running app's must agree, or Windows gives the app a second place on the taskbar. */
export const APP_ID = 'local.separatrix';
