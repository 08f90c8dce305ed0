// A frame in a folder of its own, which another computer can read. Its files are raw little-endian arrays.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { type ArrayType, keepsColumns, readArray, rowFiles } from './files.ts';
import type { ClassTarget, Frame, FrameColumn } from './frame.ts';

const HEADER = 'frame.json';
const files = { ...rowFiles, samples: 'samples.u16', sources: 'sources.u32', processes: 'processes.u16' };
const columnFile = (place: number): string => `column-${place}.f32`;

interface Header extends Pick<Frame, 'rowCount' | 'groups'> {
  columns: string[];
  auxiliary: string[];
  target: ClassTarget | { kind: 'values'; expression?: string };
  processes: string[];
  hasEventIds: boolean;
}

/** The header comes last, so a folder that has one is whole, and is left as it is. */
export function saveFrame(frame: Frame, folder: string): void {
  if (existsSync(join(folder, HEADER))) return;
  mkdirSync(folder, { recursive: true });
  const { rowCount, groups, columns, auxiliary, target, labels, weights, samples, keys } = frame;
  const [processes, eventIds] = [frame.processes(), frame.eventIds()];
  const arrays = {
    ...frame.identity(),
    ...{ labels, weights, samples, keys, eventIds },
    statuses: frame.statuses(),
    processes: processes.indices,
    values: target.kind === 'values' ? target.values : null,
  };
  for (const [name, values] of Object.entries(arrays))
    if (values) writeFileSync(join(folder, files[name as keyof typeof arrays]), values);
  for (const [place, column] of [...columns, ...auxiliary].entries())
    writeFileSync(join(folder, columnFile(place)), column.values());
  const header: Header = {
    rowCount,
    groups,
    columns: columns.map(({ name }) => name),
    auxiliary: auxiliary.map(({ name }) => name),
    target: target.kind === 'values' ? { kind: 'values', expression: target.expression } : target,
    processes: processes.names,
    hasEventIds: eventIds !== null,
  };
  writeFileSync(join(folder, HEADER), JSON.stringify(header));
}

export function openFrame(folder: string): Frame {
  const header = JSON.parse(readFileSync(join(folder, HEADER), 'utf8')) as Header;
  const { rowCount, groups, target } = header;
  function read<T>(file: string, type: ArrayType<T>): T {
    const path = join(folder, file);
    if (statSync(path, { throwIfNoEntry: false })?.size !== rowCount * type.BYTES_PER_ELEMENT)
      throw new InputError(`${path} is missing or cut short. Copy the folder again.`);
    return readArray(path, type);
  }
  const names = [...header.columns, ...header.auxiliary];
  const keeps = keepsColumns(rowCount, names.length);
  // They name no file for their bins, which jobs on many computers would write at once.
  const columns = names.map((name, place): FrameColumn => {
    let kept: Float32Array | undefined;
    const values = (): Float32Array => read(columnFile(place), Float32Array);
    return { name, values: keeps ? () => (kept ??= values()) : values };
  });
  return {
    rowCount,
    groups,
    columns: columns.slice(0, header.columns.length),
    auxiliary: columns.slice(header.columns.length),
    target: target.kind === 'values' ? { ...target, values: read(files.values, Float32Array) } : target,
    labels: read(files.labels, Uint8Array),
    weights: read(files.weights, Float64Array),
    samples: read(files.samples, Uint16Array),
    keys: read(files.keys, Uint32Array),
    statuses: () => read(files.statuses, Uint8Array),
    identity: () => ({
      sources: read(files.sources, Uint32Array),
      entries: read(files.entries, Float64Array),
      objects: read(files.objects, Uint32Array),
    }),
    eventIds: () => (header.hasEventIds ? read(files.eventIds, BigInt64Array) : null),
    processes: () => ({ names: header.processes, indices: read(files.processes, Uint16Array) }),
  };
}
