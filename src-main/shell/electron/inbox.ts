import type { WebContents } from 'electron';
import { channels } from '../../contract/bridge.ts';

/** macOS announces a selection of files one at a time, but roles are guessed from all of them together. */
const GATHER_MS = 50;

/** Files that the system asks the app to open. The page opens them, as it may have to ask about unsaved work. */
export class Inbox {
  readonly #waiting: string[] = [];
  #page: WebContents | undefined;

  add(paths: string[]): void {
    this.#waiting.push(...paths);
    setTimeout(() => this.#deliver(), GATHER_MS);
  }

  deliverTo(page: WebContents): void {
    page.ipc.on(channels.listening, () => {
      this.#page = page;
      this.#deliver();
    });
    const pause = (): void => (this.#page = undefined);
    page.on('render-process-gone', pause).on('destroyed', pause);
  }

  #deliver(): void {
    if (this.#waiting.length > 0) this.#page?.send(channels.open, [...new Set(this.#waiting.splice(0))]);
  }
}
