/** All that the preload may say to the main process, or hear from it. */
export const channels = {
  chooseFiles: 'choose-files',
  chooseSavePath: 'choose-save-path',
  menu: 'menu',
  /** The page can now be sent files to open. */
  listening: 'listening',
  open: 'open',
} as const;
