import { setImmediate } from 'node:timers/promises';

const SLICE_ROWS = 1 << 19;

/** Runs a loop over rows a few milliseconds at a time, so that the event loop stays free. */
export async function inSlices(
  start: number,
  end: number,
  work: (from: number, to: number) => void,
): Promise<void> {
  for (let from = start; from < end; from += SLICE_ROWS) {
    if (from > start) await setImmediate();
    work(from, Math.min(from + SLICE_ROWS, end));
  }
}

/** Consecutive runs of at most `size` items. */
export function batches<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
