import type { Window } from '../contract/model/predictors.ts';
import { kernels } from './addon.ts';
import type { Columns } from './matrix.ts';

const native = kernels<{ firstBoxes(boxes: Window[][], events: Columns, first: Uint32Array): void }>();

/** For each event, the first box that holds it, or else the number of boxes. */
export function firstBoxes(boxes: Window[][], events: Columns): Uint32Array {
  const first = new Uint32Array(events[0].length);
  native.firstBoxes(boxes, events, first);
  return first;
}
