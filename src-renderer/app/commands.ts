import type { MenuCommand } from '../../src-main/contract/bridge.ts';
import { chooseFiles, desktop, openFiles } from '../session/files.svelte.ts';
import { navigation } from '../session/navigation.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { STEPS } from './steps.ts';

const isMac = navigator.userAgent.includes('Macintosh');

export const SHORTCUTS = isMac
  ? { open: '⌘O', undo: '⌘Z', redo: '⇧⌘Z', step: '⌥' }
  : { open: 'Ctrl+O', undo: 'Ctrl+Z', redo: 'Ctrl+Shift+Z', step: 'Alt+' };

const isTyping = (): boolean =>
  document.activeElement?.matches('textarea, input:not([type=checkbox], [type=radio], [type=range])') ??
  false;

export async function runCommand(command: MenuCommand): Promise<void> {
  if (command === 'open') await openFiles(await chooseFiles());
  else if (isTyping()) document.execCommand(command);
  else await session[command]();
}

function commandOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): MenuCommand | undefined {
  if (altKey || !(isMac ? metaKey : ctrlKey)) return undefined;
  const commands: Record<string, MenuCommand> = { o: 'open', y: 'redo', z: shiftKey ? 'redo' : 'undo' };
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
