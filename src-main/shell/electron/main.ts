import { app, BrowserWindow, dialog, Menu, protocol, session } from 'electron';
import { toFailure } from '../../contract/errors.ts';
import { joinDesktop } from './desktop.ts';
import { guardApp, guardSession, SCHEME, START_PAGE } from './guards.ts';
import { Inbox } from './inbox.ts';
import { APP_ID, filesOf, handOver, type Launch, readLaunch } from './launch.ts';
import { bringToFront, createWindow } from './window.ts';

async function start({ seed, threads }: Launch, inbox: Inbox): Promise<void> {
  // These load the kernels. Here a failure to do so is shown as any other, and not as a stack trace.
  const { Engine } = await import('../../engine/engine.ts');
  const { createHandler } = await import('../../engine/http.ts');
  const engine = new Engine(threads);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.close().finally(() => app.exit());
  });
  await engine.launch([]);
  if (seed !== undefined) await engine.api.edit({ edit: { seed } });

  const handler = createHandler(engine);
  protocol.handle(SCHEME, (request) => handler.fetch(request));
  guardSession(session.defaultSession);
  const window = createWindow();
  joinDesktop(window, engine, inbox);
  await window.loadURL(START_PAGE);
}

function runAsFirstInstance(launch: Launch): void {
  const inbox = new Inbox();
  const open = (files: string[]): void => {
    inbox.add(files);
    BrowserWindow.getAllWindows().forEach(bringToFront);
  };
  inbox.add(launch.files);
  // Chromium reorders a second start's arguments, so that start sends what it read from them.
  app.on('second-instance', (_event, _argv, _folder, second) => open(filesOf(second)));
  // On macOS this comes in place of arguments, and may come before the app is ready.
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app.on('window-all-closed', () => app.quit());

  guardApp();
  // Electron's default menu would offer the developer tools and links to the web.
  Menu.setApplicationMenu(null);
  if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
  app.setAboutPanelOptions({ applicationName: app.name, applicationVersion: app.getVersion() });
  // Awaiting this at the top level would deadlock, as `ready` waits for the module to finish loading.
  app
    .whenReady()
    .then(() => start(launch, inbox))
    .catch((error: unknown) => {
      dialog.showErrorBox('Separatrix could not start', toFailure(error).message);
      app.quit();
    });
}

const launch = readLaunch(process, app.isPackaged);
if (app.requestSingleInstanceLock(handOver(launch))) runAsFirstInstance(launch);
else app.quit();
