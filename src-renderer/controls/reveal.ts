/** An attachment that scrolls just enough to show its element. */
export const reveal = (element: Element): void => element.scrollIntoView({ block: 'nearest' });
