// The header of a .npy file, as numpy.lib.format describes it.
import type { FileHandle } from 'node:fs/promises';
import { z } from 'zod';
import { readBytes } from '../files/read-bytes.ts';
import { Refusal } from '../refusal.ts';

const MAX_HEADER_BYTES = 2 ** 22;

/** One value, or a fixed array of them, in each element. */
export interface Field {
  /** Empty for an array without fields. */
  name: string;
  /** NumPy's letter for the type, such as `f`. */
  kind: string;
  bigEndian: boolean;
  /** Of one value. */
  bytes: number;
  shape: number[];
  offset: number;
  /** The text that stands for a missing one. */
  missing?: string;
}

export interface ArrayHeader {
  shape: number[];
  fortranOrder: boolean;
  fields: Field[];
  elementBytes: number;
  dataOffset: number;
}

type Description =
  string | [name: string | [title: string, name: string], type: Description, shape?: number[]][];

const shapeSchema = z.array(z.int().nonnegative());
const descriptionSchema: z.ZodType<Description> = z.lazy(() =>
  z.union([
    z.string().regex(/^[<>|=][a-zA-Z]\d*(\[\w+\])?$/),
    z.array(
      z.tuple([
        z.union([z.string(), z.tuple([z.string(), z.string()])]),
        descriptionSchema,
        shapeSchema.optional(),
      ]),
    ),
  ]),
);
const headerSchema = z.object({ descr: descriptionSchema, fortran_order: z.boolean(), shape: shapeSchema });

const PYTHON_TOKEN = /'((?:[^'\\]|\\.)*)'?|"((?:[^"\\]|\\.)*)"?|,\s*(?=[)\]}])|True|False|[()L]/g;
const AS_JSON: Record<string, string | undefined> = { '(': '[', ')': ']', True: 'true', False: 'false' };

/** The header is a Python literal. It is rewritten as JSON, and never evaluated. */
function parseLiteral(literal: string): unknown {
  const json = literal.replaceAll(PYTHON_TOKEN, (token, single?: string, double?: string) => {
    const text = (single ?? double)?.replaceAll(/\\.|"/g, (escape) =>
      escape === '"' ? '\\"' : escape === "\\'" ? "'" : escape === '\\x' ? '\\u00' : escape,
    );
    return text === undefined ? (AS_JSON[token] ?? '') : `"${text}"`;
  });
  return JSON.parse(json);
}

export const product = (shape: readonly number[]): number => shape.reduce((all, size) => all * size, 1);

/** Appends the fields, with nested ones named as `muon.pt`, and returns where they end. */
function layOut(type: Description, name: string, shape: number[], offset: number, fields: Field[]): number {
  if (typeof type === 'string') {
    const kind = type[1];
    const bytes = (parseInt(type.slice(2)) || 0) * (kind === 'U' ? 4 : 1);
    const isPadding = kind === 'V' && /(^|\.)$/.test(name);
    if (!isPadding) fields.push({ name, kind, bigEndian: type[0] === '>', bytes, shape, offset });
    return offset + bytes * product(shape);
  }
  const members: Field[] = [];
  let end = offset;
  for (const [label, memberType, memberShape = []] of type) {
    const own = typeof label === 'string' ? label : label[1];
    end = layOut(memberType, name ? `${name}.${own}` : own, memberShape, end, members);
  }
  // An array of records is opaque, unless it holds objects.
  const kind = members.some((member) => member.kind === 'O') ? 'O' : 'V';
  if (shape.length > 0) fields.push({ name, kind, bigEndian: false, bytes: end - offset, shape, offset });
  else for (const member of members) fields.push(member);
  return offset + (end - offset) * product(shape);
}

export async function readHeader(file: FileHandle): Promise<ArrayHeader> {
  const start = await readBytes(file, 0, 12);
  let header: ArrayHeader;
  try {
    const version = start[6];
    const [begin, length] = version === 1 ? [10, start.readUInt16LE(8)] : [12, start.readUInt32LE(8)];
    const literal = await readBytes(file, begin, Math.min(length, MAX_HEADER_BYTES));
    const { descr, shape, fortran_order } = headerSchema.parse(
      parseLiteral(literal.toString(version >= 3 ? 'utf8' : 'latin1')),
    );
    const fields: Field[] = [];
    const elementBytes = layOut(descr, '', [], 0, fields);
    header = { shape, fortranOrder: fortran_order, fields, elementBytes, dataOffset: begin + length };
  } catch {
    throw new Refusal('its NumPy header is cut short or damaged. Copy it again');
  }
  const needed = header.dataOffset + header.elementBytes * product(header.shape);
  const { size } = await file.stat();
  if (size < needed && !isPickled(header)) {
    throw new Refusal(`it is cut short, at ${size} of ${needed} bytes. Copy it again`);
  }
  // Calling numpy.save again on an open file appends an array, whose events would be lost unseen.
  if (size > needed && !isPickled(header)) {
    throw new Refusal('more data follow its first array. Join the arrays, or save them with numpy.savez');
  }
  return header;
}

export const isPickled = ({ fields }: ArrayHeader): boolean => fields.some(({ kind }) => kind === 'O');
