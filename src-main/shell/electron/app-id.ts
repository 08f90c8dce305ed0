/** The installer's and the running app's must agree, or Windows gives the app a second place on the taskbar. */
export const APP_ID = 'local.separatrix';
