import { MediaQuery } from 'svelte/reactivity';

const STORAGE_KEY = 'theme';
const systemIsDark = new MediaQuery('prefers-color-scheme: dark');

/** Follows the system until the user picks one, unless the page comes with its own. */
class Theme {
  #picked = $state(document.documentElement.dataset.theme ?? localStorage.getItem(STORAGE_KEY));

  constructor() {
    if (this.#picked) document.documentElement.dataset.theme = this.#picked;
  }

  get dark(): boolean {
    return this.#picked ? this.#picked === 'dark' : systemIsDark.current;
  }

  toggle(): void {
    this.#picked = this.dark ? 'light' : 'dark';
    document.documentElement.dataset.theme = this.#picked;
    localStorage.setItem(STORAGE_KEY, this.#picked);
  }

  /** A token such as `--text` as a colour that a canvas accepts. Whatever reads it reruns when the theme changes. */
  color(token: string): string {
    const pair = getComputedStyle(document.documentElement).getPropertyValue(token);
    return pair.slice('light-dark('.length, -1).split(',')[this.dark ? 1 : 0].trim();
  }
}

export const theme = new Theme();
