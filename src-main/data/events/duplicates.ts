import { mixHash } from '../../numerics/random.ts';
import type { Rows } from '../../numerics/rows.ts';
import { mapColumns } from './arrays.ts';
import type { Events } from './events.ts';
import type { Population } from './population.ts';
import { inSlices } from './slices.ts';

/** Rows that agree with another of their class in every column. Objects must also be at the same place in their lists. */
export interface Twins {
  rows: Rows;
  /** For each of them, the earliest row that it agrees with, which may be itself. */
  firsts: Rows;
}

/** Groups rows by their 64-bit hashes, in an open-addressed table, and keeps those that are not alone. */
async function keepTwins(rows: Rows, hashes: Uint32Array): Promise<Twins & { hashes: Uint32Array }> {
  const mask = 2 ** Math.ceil(Math.log2(1.5 * rows.length + 1)) - 1;
  const table = new Uint32Array(mask + 1);
  /** One more than the position of the group's first row, or 0 for a row that is alone. */
  const leaders = new Uint32Array(rows.length);
  let count = 0;
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      let slot = hashes[2 * at] & mask;
      for (; table[slot] !== 0; slot = (slot + 1) & mask) {
        const other = table[slot] - 1;
        if (hashes[2 * other] !== hashes[2 * at] || hashes[2 * other + 1] !== hashes[2 * at + 1]) continue;
        count += leaders[other] === 0 ? 2 : 1;
        leaders[at] = leaders[other] = other + 1;
        break;
      }
      table[slot] ||= at + 1;
    }
  });
  const twins = {
    rows: new Uint32Array(count),
    firsts: new Uint32Array(count),
    hashes: new Uint32Array(2 * count),
  };
  let kept = 0;
  await inSlices(0, rows.length, (from, to) => {
    for (let at = from; at < to; at++) {
      if (leaders[at] === 0) continue;
      twins.rows[kept] = rows[at];
      twins.firsts[kept] = rows[leaders[at] - 1];
      twins.hashes[2 * kept] = hashes[2 * at];
      twins.hashes[2 * kept++ + 1] = hashes[2 * at + 1];
    }
  });
  return twins;
}

/** A few columns tell most rows apart, so the rest are read only while some rows still agree. */
export async function findTwins(
  events: Events,
  columns: readonly string[],
  among: Rows,
  { groups, object }: Population,
): Promise<Twins> {
  let twins: Awaited<ReturnType<typeof keepTwins>> = {
    rows: among,
    firsts: among,
    hashes: new Uint32Array(2 * among.length),
  };
  await inSlices(0, among.length, (from, to) => {
    for (let at = from; at < to; at++) twins.hashes[2 * at] = mixHash(groups[among[at]], object(among[at]));
  });
  for (let done = 0, step = 4; done < columns.length && twins.rows.length > 0; done += step, step *= 2) {
    const { rows, hashes } = twins;
    await mapColumns(events, columns.slice(done, done + step), (values) => {
      const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
      return inSlices(0, rows.length, (from, to) => {
        for (let at = from; at < to; at++) {
          const value = bits[rows[at]];
          hashes[2 * at] = mixHash(hashes[2 * at], value);
          hashes[2 * at + 1] = mixHash(hashes[2 * at + 1], hashes[2 * at] + value);
        }
      });
    });
    twins = await keepTwins(rows, hashes);
  }
  return twins;
}
