import { type BrowserWindow, Menu, type MenuItemConstructorOptions as Item, shell } from 'electron';
import { channels, type MenuCommand } from '../../contract/bridge.ts';
import { builtFile } from '../../engine/install.ts';
import type { Inbox } from './inbox.ts';

const separator: Item = { type: 'separator' };
const clipboardItems: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];

export function installMenu(window: BrowserWindow, inbox: Inbox, recent: string[]): void {
  const isMac = process.platform === 'darwin';
  const item = (label: string, accelerator: string, command: MenuCommand): Item => ({
    label,
    accelerator,
    click: () => window.webContents.send(channels.menu, command),
  });
  // One ampersand would mark the next letter as the item's key.
  const recentItems = recent.map((path) => ({
    label: path.replaceAll('&', '&&'),
    click: () => inbox.add([path]),
  }));

  const file: Item[] = [
    item('New Session', 'CmdOrCtrl+N', 'new'),
    item('Open…', 'CmdOrCtrl+O', 'open'),
    { label: 'Open Recent', enabled: recent.length > 0, submenu: recentItems },
    separator,
    item('Save', 'CmdOrCtrl+S', 'save'),
    item('Save As…', 'Shift+CmdOrCtrl+S', 'saveAs'),
    separator,
    { role: isMac ? 'close' : 'quit' },
  ];
  const edit: Item[] = [
    item('Undo', 'CmdOrCtrl+Z', 'undo'),
    item('Redo', 'Shift+CmdOrCtrl+Z', 'redo'),
    { ...item('Redo', 'CmdOrCtrl+Y', 'redo'), visible: false },
    separator,
    ...clipboardItems,
  ];
  const view: Item[] = [
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    separator,
    { role: 'togglefullscreen' },
  ];
  const help: Item[] = [
    item('Separatrix Help', 'F1', 'help'),
    { label: 'Third-Party Licences', click: () => void shell.openPath(builtFile('licences.txt')) },
  ];
  const common: Item[] = [
    { label: '&File', submenu: file },
    { label: '&Edit', submenu: edit },
    { label: '&View', submenu: view },
  ];
  const menus: Item[] = isMac
    ? [{ role: 'appMenu' }, ...common, { role: 'windowMenu' }, { role: 'help', submenu: help }]
    : [...common, { label: '&Help', submenu: [...help, separator, { role: 'about' }] }];
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus));
}

/** Electron has none of its own, even in a text field. */
export function installContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (isEditable || selectionText)
      Menu.buildFromTemplate(isEditable ? clipboardItems : [{ role: 'copy' }]).popup({ window });
  });
}
