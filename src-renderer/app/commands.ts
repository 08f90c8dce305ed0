import type { MenuCommand } from '../../src-main/contract/bridge.ts';
import { showHelp } from '../help/place.svelte.ts';
import { call } from '../session/client.ts';
import { chooseFiles, desktop } from '../session/files.svelte.ts';
import { navigation } from '../session/navigation.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { openPaths, replaceSession, saveSession, saveSessionAs } from './saving.ts';
import { STEPS } from './steps.ts';

const isMac = navigator.userAgent.includes('Macintosh');

export const SHORTCUTS = isMac
  ? { open: '⌘O', save: '⌘S', undo: '⌘Z', redo: '⇧⌘Z', step: '⌥' }
  : { open: 'Ctrl+O', save: 'Ctrl+S', undo: 'Ctrl+Z', redo: 'Ctrl+Shift+Z', step: 'Alt+' };

const isTyping = (): boolean =>
  document.activeElement?.matches('textarea, input:not([type=checkbox], [type=radio], [type=range])') ??
  false;

/** A field marks itself while it holds nothing that the analysis lacks, and so has no text of its own to undo. */
const isCommitted = (): boolean =>
  document.activeElement?.matches('[data-committed=true]:not(dialog *)') ?? false;

function stepThroughHistory(command: 'undo' | 'redo'): unknown {
  return isTyping() && !isCommitted() ? document.execCommand(command) : session[command]();
}

const COMMANDS: Record<MenuCommand, () => unknown> = {
  new: () => replaceSession(() => call('newSession', {})),
  open: async () => openPaths(await chooseFiles()),
  save: saveSession,
  saveAs: saveSessionAs,
  undo: () => stepThroughHistory('undo'),
  redo: () => stepThroughHistory('redo'),
  help: () => showHelp(session.hasSamples ? navigation.step : undefined),
};

export async function runCommand(command: MenuCommand): Promise<void> {
  if (command !== 'undo' && command !== 'redo') {
    if (document.querySelector('dialog[open]')) return;
    // Leaving a field commits what was typed in it.
    if (isTyping()) (document.activeElement as HTMLElement).blur();
  }
  await COMMANDS[command]();
}

function commandOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): MenuCommand | undefined {
  if (key === 'F1') return 'help';
  if (altKey || !(isMac ? metaKey : ctrlKey)) return undefined;
  const commands: Record<string, MenuCommand> = {
    o: 'open',
    s: shiftKey ? 'saveAs' : 'save',
    y: 'redo',
    z: shiftKey ? 'redo' : 'undo',
  };
  return commands[key.toLowerCase()];
}

export function onShortcut(event: KeyboardEvent): void {
  if (document.querySelector('dialog[open]')) return;
  // Option with a digit types a character on a Mac, such as "[" on a German keyboard.
  const switches = event.altKey && !event.ctrlKey && !(isMac && isTyping());
  const step = switches && STEPS.find((_, index) => event.code === `Digit${index + 1}`)?.step;
  // On the desktop these keys belong to the menu.
  const command = !desktop && commandOf(event);
  if (step || command) event.preventDefault();
  if (step) navigation.step = step;
  if (command) void runCommand(command);
}
