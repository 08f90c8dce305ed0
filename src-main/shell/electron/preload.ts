import { contextBridge, ipcRenderer, webUtils } from 'electron';
import { channels, type Desktop, type MenuCommand } from '../../contract/bridge.ts';

const desktop: Desktop = {
  chooseFiles: (folders) => ipcRenderer.invoke(channels.chooseFiles, folders),
  chooseSavePath: (suggestedName) => ipcRenderer.invoke(channels.chooseSavePath, suggestedName),
  pathOf: (file) => webUtils.getPathForFile(file as File),
  onMenu: (listener) =>
    void ipcRenderer.on(channels.menu, (_event, command: MenuCommand) => listener(command)),
  onOpen(listener) {
    ipcRenderer.removeAllListeners(channels.open);
    ipcRenderer.on(channels.open, (_event, paths: string[]) => listener(paths));
    ipcRenderer.send(channels.listening);
  },
};

contextBridge.exposeInMainWorld('desktop', desktop);
