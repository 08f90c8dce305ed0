import { app, BrowserWindow, dialog, protocol, session } from 'electron';
import { toFailure } from '../../contract/errors.ts';
import { Engine } from '../../engine/engine.ts';
import { createHandler } from '../../engine/http.ts';
import { builtFile } from '../../engine/install.ts';
import { askBeforeClosing, serveDialogs } from './dialogs.ts';
import { installMenu } from './menu.ts';

const SCHEME = 'separatrix';
const ORIGIN = `${SCHEME}://app`;

/** From the command line, which has already parsed its flags. */
const launch = JSON.parse(process.env.SEPARATRIX_LAUNCH ?? '{}') as {
  files?: string[];
  seed?: number;
  threads?: number;
};

function closeOffNetwork(): void {
  const { defaultSession } = session;
  // With any language set, the spell checker downloads its dictionary.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['*://*/*', 'ws://*/*', 'wss://*/*'] },
    (_request, answer) => answer({ cancel: true }),
  );
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) =>
    answer(isAllowed(permission)),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
}

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 640,
    show: false,
    webPreferences: {
      preload: builtFile('preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      spellcheck: false,
    },
  });
  window.once('ready-to-show', () => window.show());
  window.webContents.on('will-frame-navigate', (event) => event.preventDefault());
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  return window;
}

async function start(): Promise<void> {
  const engine = new Engine(launch.threads);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  const handler = createHandler(engine);
  protocol.handle(SCHEME, (request) => handler.fetch(request));
  closeOffNetwork();

  const window = createWindow();
  installMenu(window);
  serveDialogs(window);
  askBeforeClosing(window, engine);
  await window.loadURL(`${ORIGIN}/`);
  if (launch.seed !== undefined) await engine.api.edit({ edit: { seed: launch.seed } });
  await engine.launch(launch.files ?? []);
}

protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
]);
app.enableSandbox();
app.on('window-all-closed', () => app.quit());
// Awaiting this at the top level would deadlock, as `ready` waits for the module to finish loading.
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => dialog.showErrorBox('Separatrix', toFailure(error).message));
