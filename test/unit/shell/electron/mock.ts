// As much of Electron as the shell uses, with the rules that its documentation states. It is no proof that
// Electron behaves so: test/e2e/electron.spec.ts runs the real one.
import { EventEmitter } from 'node:events';
import { vi } from 'vitest';

/** Emits an event that can be prevented, and tells whether it went ahead. */
export function proceeds(emitter, name, ...details) {
  const event = new Event(name, { cancelable: true });
  emitter.emit(name, event, ...details);
  return !event.defaultPrevented;
}

export function mockElectron({
  folder,
  isFirst = true,
  screens = [{ x: 0, y: 0, width: 1920, height: 1080 }],
}) {
  let isReady = false;
  const only = (whenReady, action = () => undefined) =>
    vi.fn((...given) => {
      if (isReady !== whenReady) throw new Error(`Allowed only ${whenReady ? 'after' : 'before'} "ready".`);
      return action(...given);
    });
  const windows = new Set();
  const blockers = new Map();
  let isQuitting = false;

  const app = Object.assign(new EventEmitter(), {
    name: 'Separatrix',
    isPackaged: true,
    getVersion: () => '1.0.0',
    getPath: () => folder,
    commandLine: { appendSwitch: only(false) },
    requestSingleInstanceLock: vi.fn(() => isFirst),
    whenReady: () => new Promise((resolve) => app.once('ready', resolve)),
    setAboutPanelOptions() {},
    setAppUserModelId() {},
    addRecentDocument: vi.fn(),
    exit: vi.fn(),
    quit() {
      if (windows.size > 0) return windows.forEach((window) => window.close());
      if (isQuitting) return;
      isQuitting = true;
      if (proceeds(app, 'will-quit')) app.exit();
    },
  }).on('ready', () => (isReady = true));

  const defaultSession = Object.assign(new EventEmitter(), {
    setSpellCheckerLanguages: vi.fn(),
    webRequest: { onBeforeRequest: vi.fn() },
    setPermissionRequestHandler: vi.fn(),
    setPermissionCheckHandler: vi.fn(),
  });

  const protocol = { registerSchemesAsPrivileged: only(false), handle: only(true) };
  const fetchInPage = (path, options) =>
    protocol.handle.mock.lastCall[1](new Request(new URL(path, 'separatrix://app/'), options));

  const ipc = Object.assign(new EventEmitter(), {
    handlers: {},
    handle: (channel, handler) => (ipc.handlers[channel] = handler),
  });
  const ipcRenderer = Object.assign(new EventEmitter(), {
    invoke: async (channel, ...given) => ipc.handlers[channel]({}, ...given),
    send: (channel) => ipc.emit(channel, {}),
  });

  class BrowserWindow extends EventEmitter {
    static getAllWindows = () => [...windows];
    shown = false;
    minimised = false;
    progress = [];
    focus = vi.fn();
    reload = vi.fn();

    constructor(options) {
      super();
      this.options = options;
      this.webContents = Object.assign(new EventEmitter(), {
        ipc,
        session: defaultSession,
        setWindowOpenHandler: vi.fn(),
        send: this.#alive((channel, message) => ipcRenderer.emit(channel, { sender: ipcRenderer }, message)),
      });
      windows.add(this);
      app.emit('web-contents-created', {}, this.webContents);
    }

    #alive(action) {
      return (...given) => {
        if (!windows.has(this)) throw new TypeError('Object has been destroyed');
        return action(...given);
      };
    }

    setProgressBar = this.#alive((value) => this.progress.push(value));
    setDocumentEdited = this.#alive((edited) => (this.edited = edited));
    setRepresentedFilename = this.#alive((path) => (this.represented = path));
    isMinimized = () => this.minimised;
    restore = () => (this.minimised = false);
    show = () => (this.shown = true);

    async loadURL(url) {
      if (!(await fetchInPage(url)).ok) throw new Error(`Cannot load ${url}`);
      this.webContents.emit('did-finish-load');
    }

    close() {
      if (proceeds(this, 'close')) this.destroy();
    }

    destroy() {
      if (!windows.delete(this)) return;
      this.webContents.emit('destroyed');
      this.emit('closed');
      app.emit('window-all-closed');
    }
  }

  const electron = {
    app,
    BrowserWindow,
    protocol,
    session: { defaultSession },
    dialog: {
      showMessageBox: vi.fn(),
      showOpenDialog: vi.fn(),
      showSaveDialog: vi.fn(),
      showErrorBox: vi.fn(),
    },
    Menu: { setApplicationMenu: vi.fn(), buildFromTemplate: vi.fn((items) => ({ items, popup: vi.fn() })) },
    shell: { openPath: vi.fn() },
    screen: {
      getPrimaryDisplay: only(true, () => ({ workArea: screens[0] })),
    },
    powerSaveBlocker: {
      // The first ID is 0.
      start: (type) => blockers.set(blockers.size, type).size - 1,
      stop: (id) => blockers.delete(id),
    },
    ipcRenderer,
    contextBridge: { exposeInMainWorld: vi.fn() },
    webUtils: { getPathForFile: (file) => file.path },
  };
  return { electron, blockers, fetchInPage };
}
