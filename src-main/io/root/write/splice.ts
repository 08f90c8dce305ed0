// Adds to a record that another program wrote. Its own bytes are kept, so it may hold what we cannot read.
import { sum } from 'd3-array';
import { Refusal } from '../../refusal.ts';
import { knownLayout } from '../classes.ts';
import { verify } from '../cursor.ts';
import type { Key } from '../file.ts';
import { memberPositions } from '../tree/metadata.ts';
import {
  BYTE_COUNT_FLAG,
  CLASS_FLAG,
  type Members,
  NEW_CLASS_TAG,
  ObjectCursor,
  REFERENCE_SHIFT,
} from '../tree/object-cursor.ts';
import { Code, findLayout, type Streamers } from '../tree/streamers.ts';
import type { BranchWriter } from './branch.ts';
import { encodeLayouts, encodePointers } from './objects.ts';

const TREE_CLASSES = ['TTree', 'TNtuple', 'TNtupleD'];
const COLLECTIONS = ['TList', 'THashList', 'TObjArray'];
const WITHOUT_POINTERS = /^T(Named|ObjString|Parameter<.*|FriendElement|TreeIndex|VectorT<.*)$/;

function addTo(bytes: Buffer, position: number, more: number): void {
  bytes.writeUInt32BE(bytes.readUInt32BE(position) + more, position);
}

/** Counts more items in the TList or TObjArray at `start`, and returns where they belong. */
function lengthen(bytes: Buffer, start: number, items: number, size: number): number {
  const cursor = new ObjectCursor(bytes, 0);
  cursor.position = start;
  const end = start + 4 + cursor.uint32() - BYTE_COUNT_FLAG;
  cursor.skip(2); // The version.
  cursor.skipTObject();
  cursor.string();
  addTo(bytes, start, size);
  addTo(bytes, cursor.position, items);
  return end;
}

/** Finds the references from one place in a record to another, which must follow their targets as those move. */
class ReferenceCursor extends ObjectCursor {
  /** By where each lies, the position that it refers to. */
  readonly references = new Map<number, number>();
  private readonly objectStarts = new Set<number>();

  protected override readClass(className: string): boolean {
    if (COLLECTIONS.includes(className)) this.collection(className === 'TObjArray' ? className : 'TList');
    return COLLECTIONS.includes(className);
  }

  override objectPointer(): Members | null {
    const start = this.position;
    const object = super.objectPointer();
    const isCounted = this.position > start + 4;
    this.note(isCounted ? start + 4 : start);
    if (this.position <= start + 8) return object;
    this.objectStarts.add(start);
    const className = String(object?.className);
    if (!COLLECTIONS.includes(className) && !WITHOUT_POINTERS.test(className))
      this.search(start + 8, className);
    return object;
  }

  private targetOf(tag: number): number {
    return (tag % CLASS_FLAG) - this.keySize - REFERENCE_SHIFT;
  }

  private note(position: number): void {
    const tag = this.buffer.readUInt32BE(position);

    if (tag !== NEW_CLASS_TAG) this.references.set(position, this.targetOf(tag));
  }

  /**
   * Looks through an object of unknown layout. One within it shows by a byte count and then a class. A bare reference
   * cannot be told from a number, so it is refused.
   */
  private search(from: number, className: string): void {
    const { buffer, position: end } = this;
    for (let at = from; at + 4 <= end; at++) {
      const word = buffer.readUInt32BE(at);
      if (word < BYTE_COUNT_FLAG && this.objectStarts.has(this.targetOf(word)))
        throw new Refusal(`one of its trees holds a ${className} that refers to other objects`);
      const size = word - BYTE_COUNT_FLAG;
      if (size < 4 || at + 4 + size > end) continue;
      const tag = buffer.readUInt32BE(at + 4);
      if (tag < CLASS_FLAG) continue;
      const target = tag === NEW_CLASS_TAG ? at + 4 : this.targetOf(tag);
      if (target < 0 || target > at + 4 || buffer.readUInt32BE(target) !== NEW_CLASS_TAG) continue;
      this.objectStarts.add(at);
      this.note(at + 4);
    }
  }
}

/** Those in all that follows a tree's branches: its leaves, aliases, index, friends and the user's own objects. */
function laterReferences(
  bytes: Buffer,
  keySize: number,
  [treeStart, branchesStart]: number[],
  streamers: Streamers,
): Map<number, number> {
  const version = bytes.readUInt16BE(treeStart + 4);
  const { elements = [] } =
    findLayout(streamers, 'TTree', { version }) ?? knownLayout('TTree', version) ?? {};
  const cursor = new ReferenceCursor(bytes, keySize);
  cursor.position = branchesStart;
  cursor.skipObject();
  for (const { code, typeName } of elements.slice(elements.findIndex(({ name }) => name === 'fLeaves'))) {
    if (code === Code.pointer) cursor.objectPointer();
    else if (typeName === 'TObjArray') cursor.collection(typeName);
    else cursor.skip(cursor.uint32() * (typeName === 'TArrayD' ? 8 : 4));
  }
  const end = treeStart + 4 + bytes.readUInt32BE(treeStart) - BYTE_COUNT_FLAG;
  verify(cursor.position === end, 'a tree does not match its length');
  return cursor.references;
}

/** A tree's record with more branches. It overwrites `bytes`, and needs a key of the same size. */
export function withBranches(
  { className, headerSize }: Key,
  bytes: Buffer,
  streamers: Streamers,
  branches: BranchWriter[],
): Buffer {
  if (!TREE_CLASSES.includes(className)) throw new Refusal(`its events are in a ${className}, not a TTree`);
  const positions = memberPositions(bytes, headerSize, className, streamers);
  const [treeStart = 0, branchesStart = 0] = ['TTree', 'fBranches'].map((name) => positions.get(name));
  const references = laterReferences(bytes, headerSize, [treeStart, branchesStart], streamers);

  const leavesStart = branchesStart + 4 + bytes.readUInt32BE(branchesStart) - BYTE_COUNT_FLAG;
  const [newBranches, newLeaves] = encodePointers(headerSize + leavesStart, [
    branches.map((branch) => branch.describe()),
    branches.map((branch) => branch.leaf),
  ]);
  lengthen(bytes, branchesStart, branches.length, newBranches.length);
  const leavesEnd = lengthen(bytes, leavesStart, branches.length, newLeaves.length);
  for (const start of new Set([0, treeStart])) addTo(bytes, start, newBranches.length + newLeaves.length);
  for (const [position, target] of references) {
    if (target >= leavesStart) addTo(bytes, position, newBranches.length);
    if (target >= leavesEnd) addTo(bytes, position, newLeaves.length);
  }

  const sizes = {
    fTotBytes: sum(branches, (branch) => branch.totalBytes),
    fZipBytes: sum(branches, (branch) => branch.storedBytes),
  };
  for (const [name, size] of Object.entries(sizes)) {
    const position = positions.get(name) as number;
    // The oldest trees hold these as doubles, whose first byte is never 0 for a size.
    if (bytes[position] !== 0) bytes.writeDoubleBE(bytes.readDoubleBE(position) + size, position);
    else bytes.writeBigInt64BE(bytes.readBigInt64BE(position) + BigInt(size), position);
  }
  const [head, leaves] = [bytes.subarray(0, leavesStart), bytes.subarray(leavesStart, leavesEnd)];
  return Buffer.concat([head, newBranches, leaves, newLeaves, bytes.subarray(leavesEnd)]);
}

/** The list of a file's class layouts, with ours for these classes too. It overwrites `bytes`. */
export function withLayouts(bytes: Buffer, classNames: string[]): Buffer {
  const layouts = encodeLayouts(classNames);
  return Buffer.concat([bytes.subarray(0, lengthen(bytes, 0, classNames.length, layouts.length)), layouts]);
}
