import { InputError } from '../contract/errors.ts';
import type { Frame } from '../frames/frame.ts';

/** For each row of the frame, its event's ID modulo `count`, which is never negative. */
export function eventFolds(frame: Frame, count: number): Uint8Array {
  const ids = frame.eventIds();
  if (!ids)
    throw new InputError(
      'A k-fold model needs one column of whole numbers as the event ID. Choose it, or pass --event.',
    );
  const k = BigInt(count);
  return new Uint8Array(ids.length).map((_, row) => (Number(ids[row] % k) + count) % count);
}
