export interface Control {
  /** Its place and name, without the names of columns or any numbers, so that a list's rows count as one control. */
  key: string;
  kind: 'press' | 'tick' | 'step' | 'tab' | 'select' | 'slider' | 'search' | 'number' | 'plot';
  /** Shared by the controls of one type in one panel. Each of a step's views has its own. */
  family: string;
  checked: boolean;
}

/** Runs in the page, so it may use nothing outside itself. */
export function installFinder(columns: string[]) {
  const KINDS = {
    step: 'nav[aria-label=Steps] > button:not([aria-label], [aria-haspopup])',
    tab: 'input[type=radio]',
    select: 'select',
    slider: 'input[type=range], [role=slider]',
    search: 'input[type=search]',
    number: 'input:not([type])',
    plot: 'svg[role=figure]:has(.pickable)',
    tick: 'input[type=checkbox]',
    press: 'button, summary, [role=row].pickable',
  };
  /** Of a longer list of like controls, only the first is timed. */
  const LONGEST_LIST = 12;
  /** These do the same wherever they are, so they are timed once. */
  const EVERYWHERE = '[role=menuitem], [aria-haspopup=menu][aria-label^=Save], [aria-label=Close]';
  const names = new Set(columns);

  const plain = (text) =>
    text
      .trim()
      .split(/\s+/)
      .map((word) => (names.has(word) ? '…' : word.replace(/\d[\d,.]*/g, 'N')))
      .join(' ')
      .slice(0, 48);

  const placeOf = (element) =>
    element.closest('dialog, nav, [role=radiogroup], section[aria-label]')?.ariaLabel;
  const kindOf = (element) => Object.keys(KINDS).find((kind) => element.matches(KINDS[kind]));

  function familyOf(element) {
    const around = element.closest('main > * > header') ? 'h1' : '[aria-label=View] label:has(:checked)';
    const place = placeOf(element) ?? document.querySelector(around)?.textContent ?? '';
    return place === 'View' ? keyOf(element) : [plain(place), kindOf(element), element.type].join();
  }

  function keyOf(element) {
    const name = element.matches('[role=row]')
      ? 'a row'
      : (element.ariaLabel ?? (element.labels?.[0] ?? element).textContent);
    if (element.matches(EVERYWHERE)) return element.ariaHasPopup ? 'Save a figure' : plain(name);
    return [placeOf(element), name].filter(Boolean).map(plain).join(' › ');
  }

  const takesWords = (element) =>
    element.matches(KINDS.number) && !element.inputMode && isNaN(parseFloat(element.value));

  function repeats(element) {
    const item = element.closest('li, tr, [role=rowgroup] > *') ?? element;
    return item.parentElement.childElementCount > LONGEST_LIST && item.previousElementSibling !== null;
  }

  const overlay = () => [...document.querySelectorAll('dialog[open], [popover=""]:popover-open')].at(-1);

  const usable = () =>
    [...(overlay() ?? document).querySelectorAll(Object.values(KINDS).join())].filter(
      (element) =>
        element.checkVisibility() &&
        !element.matches(':disabled, [aria-disabled=true], [inert] *') &&
        !repeats(element) &&
        !takesWords(element),
    );

  window.finder = {
    overlaid: () => overlay() !== undefined,
    step: () => keyOf(document.querySelector('[aria-current=step]')),
    controls: (): Control[] =>
      usable().map((element) => ({
        key: keyOf(element),
        kind: kindOf(element),
        family: familyOf(element),
        checked: Boolean(element.checked),
      })),
    element: (key) => usable().find((element) => keyOf(element) === key),
    /** A point at which it takes a click, or null if it is absent or covered. */
    aim(key) {
      const element = this.element(key);
      if (!element) return null;
      element.scrollIntoView({ block: 'nearest', inline: 'nearest' });
      const target = element.matches('[role=row]')
        ? (element.querySelector('.truncate') ?? element)
        : element;
      const { x, y, width, height } = (element.labels?.[0] ?? target).getBoundingClientRect();
      const point = { x: x + width * 0.6, y: y + height / 2 };
      const hit = document.elementFromPoint(point.x, point.y);
      return (element.labels?.[0] ?? element).contains(hit) ? point : null;
    },
  };
}
