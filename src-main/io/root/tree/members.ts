import { NESTED_LISTS } from '../table.ts';
import {
  afterHeader,
  afterPointerFlag,
  containerItems,
  countedNumbers,
  fixedNumbers,
  locatedNumbers,
  locatedItems,
  wholeEntry,
  type Decoder,
  type Locate,
} from './decoders.ts';
import type { BranchColumn } from './leaves.ts';
import type { Branch } from './metadata.ts';
import { codeOfTypeName, numberFormat, type NumberFormat } from './numbers.ts';
import { readPhysicsVectors } from './physics-vectors.ts';
import { Code, findLayout, type Element, type Streamers } from './streamers.ts';

// TBranchElement's fType, for a split TClonesArray and a split standard container.
const COLLECTION_SIZES = [3, 4];
const COLLECTION_MEMBERS = [31, 41];

const SEQUENCE = /^(?:vector|list|deque|(?:unordered_)?(?:multi)?set|ROOT::(?:VecOps::)?RVec)<(.+)>$/;

/** The T of vector<T> and its like, with or without an allocator. */
const itemTypeOf = (typeName: string): string | undefined =>
  SEQUENCE.exec(typeName.replaceAll('std::', ''))?.[1]
    .replace(/,[\w:]*llocator<.*$/, '')
    .trim();

const isStringType = (typeName: string): boolean => /^(TString|(std::)?string)$/.test(typeName);

function containerDecoder(typeName: string): Decoder | string | undefined {
  const itemType = itemTypeOf(typeName);
  if (!itemType) return undefined;
  if (isStringType(itemType)) return locatedItems('text', true, containerItems());
  const format = numberFormat(codeOfTypeName(itemType));
  if (format) return locatedNumbers(format, true, containerItems(format.width));
  return itemTypeOf(itemType) && NESTED_LISTS;
}

/** With `inCollection`, an entry holds this member of every object in a list. */
function memberDecoder(element: Element, inCollection: boolean): Decoder | string | undefined {
  const { code, title, typeName, arrayLength = 0 } = element;
  if (code === Code.bits) return "it holds ROOT's own status bits";
  const format = code < Code.object ? numberFormat(code % Code.fixedArray, title) : undefined;
  if (format && code > Code.countedArray)
    return inCollection ? NESTED_LISTS : locatedNumbers(format, true, afterPointerFlag);
  if (format)
    return inCollection ? countedNumbers(format) : fixedNumbers(format, arrayLength || 1, arrayLength > 0);
  if (code === Code.charStar)
    return locatedItems('text', inCollection, wholeEntry, (cursor) => cursor.text(cursor.int32()));
  if (isStringType(typeName))
    return locatedItems(
      'text',
      inCollection || arrayLength > 0,
      code === Code.string ? wholeEntry : afterHeader,
    );
  return itemTypeOf(typeName) && (inCollection || arrayLength > 0)
    ? NESTED_LISTS
    : containerDecoder(typeName);
}

function oneColumn(found: Decoder | string | undefined, typeName: string): BranchColumn[] {
  if (typeof found === 'object') return [{ suffix: '', decoder: found }];
  return [{ suffix: '', reason: found ? `${found} (${typeName})` : `it holds whole objects (${typeName})` }];
}

/** An old-style TBranchObject starts each entry with the name of the object's class. */
const afterClassName: Locate = (cursor, end) => {
  cursor.skip(cursor.uint8() + 1);
  return end;
};

function readUnsplit({ className, fClassName = '', fLeaves }: Branch): BranchColumn[] {
  if (className === 'TBranchObject')
    return (
      readPhysicsVectors(fClassName, false, fLeaves[0]?.fVirtual ? afterClassName : wholeEntry) ??
      oneColumn(undefined, fClassName)
    );
  return (
    vectorsIn(fClassName, false) ??
    oneColumn(
      isStringType(fClassName) ? locatedItems('text', false, wholeEntry) : containerDecoder(fClassName),
      fClassName,
    )
  );
}

function vectorsIn(typeName: string, several: boolean): BranchColumn[] | undefined {
  const itemType = itemTypeOf(typeName);
  if (!itemType) return readPhysicsVectors(typeName, several, wholeEntry);
  return several ? undefined : readPhysicsVectors(itemType, true, containerItems());
}

/** The columns of a branch that holds an object, a container, or one member of a split object. */
export function readMembers(branch: Branch, streamers: Streamers): BranchColumn[] {
  const { fClassName = '', fClassVersion = 0, fCheckSum, fID = -1, fType = 0 } = branch;
  if (COLLECTION_SIZES.includes(fType))
    return oneColumn(fixedNumbers(numberFormat(Code.int) as NumberFormat, 1, false), fClassName);
  if (branch.fBranches.length > 0) return [];
  if (fID < 0) return readUnsplit(branch);
  const layout = findLayout(streamers, fClassName, { version: fClassVersion, checksum: fCheckSum });
  const element = layout?.elements[fID];
  if (!element) return [{ suffix: '', reason: `the file does not describe its class ${fClassName}` }];
  if (element.isBase) return oneColumn(undefined, element.name);
  const inCollection = COLLECTION_MEMBERS.includes(fType);
  return (
    vectorsIn(element.typeName, inCollection || Boolean(element.arrayLength)) ??
    oneColumn(memberDecoder(element, inCollection), element.typeName)
  );
}
