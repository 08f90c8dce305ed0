/** Up and down move the focus along the fields and buttons of the element that listens. */
export function arrowThrough(event: KeyboardEvent): void {
  const step = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
  if (!step) return;
  event.preventDefault();
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('input, button')];
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
}
