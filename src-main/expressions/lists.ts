// The elements of lists, and of lists within lists, which lie end to end beside a list of their sizes.
import type { Loop, Position } from './loop.ts';
import { letIn } from './terms.ts';

/** Where a part of an expression stands: in which loop, if any, at which element, and whether inside `Alt$`. */
export interface Place {
  loop: Loop | null;
  position: Position;
  padded: boolean;
  /** It decides the loop's length, and so is needed before the loop's invariants are there. */
  early?: boolean;
}

export function elementOf(list: string, { loop, position, padded }: Place): string {
  loop?.outer.add(`len(${list})`, padded);
  return `(${list})[${position.outer} + 1]`;
}

/** The sizes of an array's rows. */
export const evenSizes = (list: string, width: number): string =>
  `list_transform(range(len(${list}) // ${width}), lambda _row: ${width})`;

const sizeAt = (sizes: string, row: string): string => `coalesce((${sizes})[${row} + 1], 0)`;

const startOf = (sizes: string, row: string): string =>
  `CAST(coalesce(list_sum(list_slice(${sizes}, 1, ${row})), 0) AS BIGINT)`;

/**
 * `list[outer][inner]`, where a null index is free. As in TTree::Draw, the first free index of every list runs with the
 * loop's first level, and the second with its second.
 */
export function cellOf(
  list: string,
  sizes: string,
  [outer, inner]: (string | null)[],
  { loop, position, padded }: Place,
): string {
  const row = outer ?? position.outer;
  const column = inner ?? (outer ? position.outer : (position.inner as string));
  if (!outer) loop?.outer.add(`len(${sizes})`, padded);
  if (!inner) (outer ? loop?.outer : loop?.inner)?.add(sizeAt(sizes, outer ?? '_outer'), padded);
  if (!outer && inner && !padded) loop?.conditions.add(`${inner} < ${sizeAt(sizes, row)}`);
  const starts =
    !outer && loop?.before(`list_transform(range(len(${sizes})), lambda _row: ${startOf(sizes, '_row')})`);
  const at = letIn(
    [row, column],
    (i, j) =>
      `CASE WHEN ${j} < ${sizeAt(sizes, i)} THEN ${starts ? `(${starts})[${i} + 1]` : startOf(sizes, i)} + ${j} END`,
  );
  return `(${list})[${at} + 1]`;
}
