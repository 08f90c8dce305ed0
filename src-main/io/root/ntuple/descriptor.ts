import { Refusal } from '../../refusal.ts';
import { Cursor, verify } from '../cursor.ts';
import type { Key, RootFile } from '../file.ts';
import {
  CHECKSUM_SIZE,
  readEnvelope,
  type EnvelopeLink,
  type FrameCursor,
  verifyChecksum,
} from './envelope.ts';

export const Role = { plain: 0, collection: 1, record: 2, variant: 3 } as const;

export interface StoredColumn {
  id: number;
  encoding: number;
  bits: number;
  /** Elements before this one were never written, as the field was added later. They read as zero. */
  firstElement: number;
  min: number;
  max: number;
}

export interface Field {
  name: string;
  typeName: string;
  role: number;
  /** The length of a fixed array or a bitset. */
  repetition?: number;
  /** Another field presents the same values. */
  isProjected?: true;
  children: Field[];
  /** Alternative sets of columns, of which each cluster uses one. */
  representations: StoredColumn[][];
}

export interface Descriptor {
  entries: number;
  fields: Field[];
  pageLists: EnvelopeLink[];
}

const [REPETITIVE, PROJECTION] = [1, 2];
const [DEFERRED, RANGED] = [1, 2];

/** Grows as the header, then the footer's extension of it, are read. */
class Schema {
  readonly topFields: Field[] = [];
  private readonly fields: Field[] = [];
  private readonly columns: { column: StoredColumn; representation: number }[] = [];

  extend(cursor: FrameCursor): void {
    for (const frame of cursor.frames()) this.addField(frame);
    for (const frame of cursor.frames()) this.addColumn(frame);
    for (const alias of cursor.frames()) this.attach(alias.uint32(), alias.uint32());
  }

  private addField(frame: FrameCursor): void {
    frame.skip(8); // The versions of the field and its type.
    const [parent, role, flags] = [frame.uint32(), frame.uint16(), frame.uint16()];
    const [name, typeName] = [frame.string(), frame.string(), frame.string(), frame.string()];
    const repetition = flags & REPETITIVE ? frame.int64() : undefined;
    const source = flags & PROJECTION ? this.fields.at(frame.uint32()) : undefined;
    if (source) source.isProjected = true;
    const field: Field = { name, typeName, role, repetition, children: [], representations: [] };
    verify(parent <= this.fields.length, 'a field has no parent');
    (this.fields.at(parent)?.children ?? this.topFields).push(field);
    this.fields.push(field);
  }

  private addColumn(frame: FrameCursor): void {
    const [encoding, bits, field] = [frame.uint16(), frame.uint16(), frame.uint32()];
    const [flags, representation] = [frame.uint16(), frame.uint16()];
    const firstElement = flags & DEFERRED ? frame.int64() : 0;
    const [min, max] = flags & RANGED ? [frame.float64(), frame.float64()] : [0, 0];
    const id = this.columns.length;
    this.columns.push({ column: { id, encoding, bits, firstElement, min, max }, representation });
    this.attach(id, field);
  }

  private attach(columnId: number, fieldId: number): void {
    verify(columnId < this.columns.length && fieldId < this.fields.length, 'a column has no field');
    const { column, representation } = this.columns[columnId];
    const { representations } = this.fields[fieldId];
    verify(representation <= representations.length, "a field's columns are out of order");
    (representations[representation] ??= []).push(column);
  }
}

async function readAnchor(file: RootFile, key: Key): Promise<{ header: EnvelopeLink; footer: EnvelopeLink }> {
  const { bytes } = await file.object(key);
  const anchor = new Cursor(bytes.subarray(6, -CHECKSUM_SIZE)); // After a byte count and a version.
  if (key.className.includes('Experimental'))
    throw new Refusal('its RNTuple is in a trial format from before ROOT 6.34');
  await verifyChecksum(anchor.buffer, bytes.subarray(-CHECKSUM_SIZE));
  const epoch = anchor.uint16();
  if (epoch !== 1) throw new Refusal(`its RNTuple is in format ${epoch}, and only format 1 is supported`);
  anchor.skip(6);
  const link = (): EnvelopeLink => ({
    position: anchor.int64(),
    storedSize: anchor.int64(),
    size: anchor.int64(),
  });
  return { header: link(), footer: link() };
}

export async function readDescriptor(file: RootFile, key: Key): Promise<Descriptor> {
  const anchor = await readAnchor(file, key);
  const schema = new Schema();

  const header = await readEnvelope(file, anchor.header);
  header.featureFlags();
  for (let skipped = 0; skipped < 3; skipped++) header.string(); // The name, description and writer.
  schema.extend(header);

  const footer = await readEnvelope(file, anchor.footer);
  footer.featureFlags();
  footer.skip(CHECKSUM_SIZE);
  const extension = footer.frame();
  if (extension.buffer.length > 0) schema.extend(extension);

  const descriptor: Descriptor = { entries: 0, fields: schema.topFields, pageLists: [] };
  for (const group of footer.frames()) {
    verify(group.int64() === descriptor.entries, 'groups of clusters are out of order');
    descriptor.entries += group.int64();
    group.skip(4); // The number of clusters.
    descriptor.pageLists.push({ size: group.int64(), ...group.locator() });
  }
  verify(
    Number.isSafeInteger(descriptor.entries) && descriptor.entries >= 0,
    'an RNTuple has no number of entries',
  );
  return descriptor;
}
