import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import open from 'open';

/**
 * Opens the address through a private file. Given as an argument, its token would show in the process
 * list to everybody on a shared machine.
 */
export async function launchBrowser(url: string, privateFolder: string): Promise<void> {
  const page = join(privateFolder, 'open.html');
  await writeFile(
    page,
    `<!doctype html><meta http-equiv="refresh" content="0;url=${url}"><title>Separatrix</title>`,
    { mode: 0o600 },
  );
  // Over SSH there is no browser to start, and the printed address serves.
  await open(page).catch(() => undefined);
}
