import { on } from 'svelte/events';

/** An attachment for a mark, which hears the events of the frame around it. The frame is what takes the focus. */
export function onFrame<Type extends 'keydown' | 'blur'>(
  type: Type,
  listener: (event: SVGElementEventMap[Type]) => unknown,
): (mark: SVGElement) => () => void {
  return ({ ownerSVGElement }) => on(ownerSVGElement as SVGSVGElement, type, listener as EventListener);
}
