import { SIZES } from '../../../contract/sources.ts';
import { NESTED_LISTS } from '../table.ts';
import {
  afterHeader,
  afterPointerFlag,
  containerItems,
  countedNumbers,
  fixedNumbers,
  locatedNumbers,
  locatedItems,
  nestedLists,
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

/** One column, the two of lists within a list, or the reason why there is none. */
type Found = Decoder | [elements: Decoder, sizes: Decoder] | string | undefined;

/** `typeName` is that of the inner lists. */
function listsOf(typeName: string, locate: Locate): Found {
  const itemType = itemTypeOf(typeName);
  if (!itemType) return undefined;
  const format = isStringType(itemType) ? 'text' : numberFormat(codeOfTypeName(itemType));
  return format ? nestedLists(format, locate) : NESTED_LISTS;
}

function containerDecoder(typeName: string): Found {
  const itemType = itemTypeOf(typeName);
  if (!itemType) return undefined;
  if (isStringType(itemType)) return locatedItems('text', true, containerItems());
  const format = numberFormat(codeOfTypeName(itemType));
  if (format) return locatedNumbers(format, true, containerItems(format.width));
  return listsOf(itemType, containerItems());
}

/** With `inCollection`, an entry holds this member of every object in a list. */
function memberDecoder(element: Element, inCollection: boolean): Found {
  const { code, title, typeName, arrayLength = 0, dimensions = [] } = element;
  if (code === Code.bits) return "it holds ROOT's own status bits";
  const format = code < Code.object ? numberFormat(code % Code.fixedArray, title) : undefined;
  if (format && code > Code.countedArray)
    return inCollection ? NESTED_LISTS : locatedNumbers(format, true, afterPointerFlag);
  if (format) {
    const decoder = inCollection
      ? countedNumbers(format)
      : fixedNumbers(format, arrayLength || 1, arrayLength > 0);
    return {
      ...decoder,
      width: dimensions.length + Number(inCollection) === 2 ? dimensions.at(-1) : undefined,
    };
  }
  if (code === Code.charStar)
    return locatedItems('text', inCollection, wholeEntry, (cursor) => cursor.text(cursor.int32()));
  if (isStringType(typeName))
    return locatedItems(
      'text',
      inCollection || arrayLength > 0,
      code === Code.string ? wholeEntry : afterHeader,
    );
  if (arrayLength > 0) return itemTypeOf(typeName) && NESTED_LISTS;
  return inCollection ? listsOf(typeName, afterHeader) : containerDecoder(typeName);
}

function columnsFor(found: Found, typeName: string): BranchColumn[] {
  if (Array.isArray(found)) return found.map((decoder, at) => ({ suffix: at ? SIZES : '', decoder }));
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
      columnsFor(undefined, fClassName)
    );
  return (
    vectorsIn(fClassName, false) ??
    columnsFor(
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
    return columnsFor(fixedNumbers(numberFormat(Code.int) as NumberFormat, 1, false), fClassName);
  if (branch.fBranches.length > 0) return [];
  if (fID < 0) return readUnsplit(branch);
  const layout = findLayout(streamers, fClassName, { version: fClassVersion, checksum: fCheckSum });
  const element = layout?.elements[fID];
  if (!element) return [{ suffix: '', reason: `the file does not describe its class ${fClassName}` }];
  if (element.isBase) return columnsFor(undefined, element.name);
  const inCollection = COLLECTION_MEMBERS.includes(fType);
  return (
    vectorsIn(element.typeName, inCollection || Boolean(element.arrayLength)) ??
    columnsFor(memberDecoder(element, inCollection), element.typeName)
  );
}
