import { app, protocol, type Session, type WebContents } from 'electron';

export const SCHEME = 'separatrix';
export const START_PAGE = `${SCHEME}://app/`;

const OWN_PROTOCOLS = [`${SCHEME}:`, 'blob:', 'data:'];

function guardPage(page: WebContents): void {
  page.on('will-frame-navigate', (event) => event.preventDefault());
  page.on('will-attach-webview', (event) => event.preventDefault());
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
}

/** Each of these has an effect only before the app is ready. */
export function guardApp(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, stream: true } },
  ]);
  // Chromium's own requests, as for a proxy's settings, do not pass through the session's filter.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND');
  app.commandLine.appendSwitch('no-proxy-server');
  app.on('web-contents-created', (_event, page) => guardPage(page));
}

export function guardSession(session: Session): void {
  // With any language set, the spell checker downloads its dictionary.
  session.setSpellCheckerLanguages([]);
  session.webRequest.onBeforeRequest(({ url }, answer) =>
    answer({ cancel: !OWN_PROTOCOLS.some((own) => url.startsWith(own)) }),
  );
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.setPermissionRequestHandler((_page, permission, answer) => answer(isAllowed(permission)));
  session.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
}
