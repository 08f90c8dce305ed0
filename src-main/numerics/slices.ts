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

/** Works on a few items at a time. After a failure it starts no more, lets the others end, and throws the earliest item's. */
export async function mapAtOnce<T, R>(
  items: readonly T[],
  concurrency: number,
  work: (item: T, index: number) => Promise<R>,
): Promise<R[]> {
  const results: Promise<R>[] = [];
  let end = items.length;
  async function worker(): Promise<void> {
    while (results.length < end) {
      const index = results.length;
      await (results[index] = work(items[index], index)).catch(() => (end = 0));
    }
  }
  await Promise.all(Array.from({ length: concurrency }, worker));
  return Promise.all(results);
}

/** Gives consecutive runs of at most `size` items. */
export function batches<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** A stretch of a file or of memory. */
export type Span = [position: number, length: number];
