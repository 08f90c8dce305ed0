/** What the Electron preload puts on `window.desktop`. It is absent in a browser. */
export interface Desktop {
  /** Empty when the dialog is cancelled. */
  chooseFiles(folders?: boolean): Promise<string[]>;
  chooseSavePath(suggestedName: string): Promise<string | null>;
  /** The path of a dropped `File`. */
  pathOf(file: unknown): string;
  onMenu(listener: (command: MenuCommand) => void): void;
  /** Files from the system: a double click, the dock, Open Recent, or the start itself. They wait for this call. */
  onOpen(listener: (paths: string[]) => void): void;
}

export type MenuCommand = 'new' | 'open' | 'save' | 'saveAs' | 'undo' | 'redo' | 'help';

/** All that the preload may say to the main process, or hear from it. */
export const channels = {
  chooseFiles: 'choose-files',
  chooseSavePath: 'choose-save-path',
  menu: 'menu',
  /** The page can now be sent files to open. */
  listening: 'listening',
  open: 'open',
} as const;
