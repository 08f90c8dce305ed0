import { InputError } from '../contract/errors.ts';
import { counted } from '../contract/wording.ts';
import { type Frame, NO_EVENT_ID } from '../frames/frame.ts';
import { filterRows, type Rows } from '../numerics/rows.ts';

/** For each row of the frame, its event's ID modulo `count`, which is never negative. Each of `rows` must have an ID. */
export function eventFolds(frame: Frame, rows: Rows, count: number): Uint8Array {
  const ids = frame.eventIds();
  if (!ids) throw new InputError('A k-fold model needs an event ID. Choose its column, or pass --event.');
  const lacking = filterRows(rows, (row) => ids[row] === NO_EVENT_ID).length;
  if (lacking > 0) {
    throw new InputError(
      `A k-fold model picks its member by the event ID, which in ${counted(lacking, 'row')} is missing, is no whole number, ` +
        'or is a float too large to have kept its last digits. Store the IDs as integers, or cut those rows.',
    );
  }
  const k = BigInt(count);
  return new Uint8Array(ids.length).map((_, row) => (Number(ids[row] % k) + count) % count);
}
