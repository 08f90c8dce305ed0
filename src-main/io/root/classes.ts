// ROOT's own classes, in the versions that ROOT has read since 6.14. ROOT derives each checksum from the
// class's declaration, and complains if a file's differs.
import { codeOfTypeName } from './tree/numbers.ts';
import { type ClassLayout, Code, type Element } from './tree/streamers.ts';

const OBJECT_CODES: Record<string, number | undefined> = {
  TString: Code.string,
  TAxis: Code.object,
  TObjArray: Code.object,
};
const BASE_CODES: Record<string, number | undefined> = { TObject: 66, TNamed: 67 };

/** Members of one type, whose code follows from the type unless it is given. */
const of = (
  typeName: string,
  names: string,
  code = codeOfTypeName(typeName) ?? OBJECT_CODES[typeName],
): Element[] =>
  names
    .split(' ')
    .map((name) => ({ name, typeName, code: code ?? (typeName.endsWith('*') ? Code.pointer : Code.any) }));

const arrays = (typeName: string, names: string, countName: string): Element[] =>
  of(typeName, names).map(({ name, code }) => ({
    name,
    typeName: `${typeName}*`,
    code: code + Code.countedArray,
    countName,
  }));

function declare(version: number, checksum: number, bases: string[], ...members: Element[][]): ClassLayout {
  const inherited = bases.map((name) => ({
    name,
    typeName: 'BASE',
    code: BASE_CODES[name] ?? 0,
    isBase: true,
  }));
  return { version, checksum, elements: [...inherited, ...members.flat()] };
}

const leaf = (checksum: number, typeName: string): ClassLayout =>
  declare(1, checksum, ['TLeaf'], of(typeName, 'fMinimum fMaximum'));

const DRAWABLE = ['TNamed', 'TAttLine', 'TAttFill', 'TAttMarker'];

export const CLASSES: Record<string, ClassLayout> = {
  TObject: declare(
    1,
    0x901bc02d,
    [],
    of('unsigned int', 'fUniqueID'),
    of('unsigned int', 'fBits', Code.bits),
  ),
  TNamed: declare(1, 0xdfb74a3c, ['TObject'], of('TString', 'fName fTitle')),
  TAttLine: declare(2, 0x94074549, [], of('short', 'fLineColor fLineStyle fLineWidth')),
  TAttFill: declare(2, 0xffd92a92, [], of('short', 'fFillColor fFillStyle')),
  TAttMarker: declare(
    2,
    0x291d8bec,
    [],
    of('short', 'fMarkerColor fMarkerStyle'),
    of('float', 'fMarkerSize'),
  ),
  'ROOT::TIOFeatures': declare(1, 0x1aa12f10, [], of('unsigned char', 'fIOBits')),

  TTree: declare(
    20,
    0x7264e07f,
    DRAWABLE,
    of('Long64_t', 'fEntries fTotBytes fZipBytes fSavedBytes fFlushedBytes'),
    of('double', 'fWeight'),
    of('int', 'fTimerInterval fScanField fUpdate fDefaultEntryOffsetLen'),
    of('int', 'fNClusterRange', Code.counter),
    of('Long64_t', 'fMaxEntries fMaxEntryLoop fMaxVirtualSize fAutoSave fAutoFlush fEstimate'),
    arrays('Long64_t', 'fClusterRangeEnd fClusterSize', 'fNClusterRange'),
    of('ROOT::TIOFeatures', 'fIOFeatures'),
    of('TObjArray', 'fBranches fLeaves'),
    of('TList*', 'fAliases'),
    of('TArrayD', 'fIndexValues'),
    of('TArrayI', 'fIndex'),
    of('TVirtualIndex*', 'fTreeIndex'),
    of('TList*', 'fFriends fUserInfo'),
    of('TBranchRef*', 'fBranchRef'),
  ),
  TBranch: declare(
    13,
    0x10978aac,
    ['TNamed', 'TAttFill'],
    of('int', 'fCompress fBasketSize fEntryOffsetLen fWriteBasket'),
    of('Long64_t', 'fEntryNumber'),
    of('ROOT::TIOFeatures', 'fIOFeatures'),
    of('int', 'fOffset'),
    of('int', 'fMaxBaskets', Code.counter),
    of('int', 'fSplitLevel'),
    of('Long64_t', 'fEntries fFirstEntry fTotBytes fZipBytes'),
    of('TObjArray', 'fBranches fLeaves fBaskets'),
    arrays('int', 'fBasketBytes', 'fMaxBaskets'),
    arrays('Long64_t', 'fBasketEntry fBasketSeek', 'fMaxBaskets'),
    of('TString', 'fFileName'),
  ),
  TLeaf: declare(
    2,
    0x6d1e8152,
    ['TNamed'],
    of('int', 'fLen fLenType fOffset'),
    of('bool', 'fIsRange fIsUnsigned'),
    of('TLeaf*', 'fLeafCount'),
  ),
  TLeafO: leaf(0x02ae48d3, 'bool'),
  TLeafB: leaf(0x0f1e4b5e, 'char'),
  TLeafS: leaf(0x150ceecf, 'short'),
  TLeafI: leaf(0x7e6aae19, 'int'),
  TLeafL: leaf(0xde320862, 'Long64_t'),
  TLeafF: leaf(0x3add9d72, 'float'),
  TLeafD: leaf(0x118e8776, 'double'),
  TLeafC: leaf(0xfbe3b2f3, 'int'),

  TH1D: declare(3, 0xf9b1569f, ['TH1', 'TArrayD']),
  TH1: declare(
    8,
    0x1c3740c4,
    DRAWABLE,
    of('int', 'fNcells'),
    of('TAxis', 'fXaxis fYaxis fZaxis'),
    of('short', 'fBarOffset fBarWidth'),
    of('double', 'fEntries fTsumw fTsumw2 fTsumwx fTsumwx2 fMaximum fMinimum fNormFactor'),
    of('TArrayD', 'fContour fSumw2'),
    of('TString', 'fOption'),
    of('TList*', 'fFunctions', Code.inlinePointer),
    of('int', 'fBufferSize', Code.counter),
    arrays('double', 'fBuffer', 'fBufferSize'),
    of('TH1::EBinErrorOpt', 'fBinStatErrOpt', Code.int),
    of('TH1::EStatOverflows', 'fStatOverflows', Code.int),
  ),
  TAxis: declare(
    10,
    0x5a496e70,
    ['TNamed', 'TAttAxis'],
    of('int', 'fNbins'),
    of('double', 'fXmin fXmax'),
    of('TArrayD', 'fXbins'),
    of('int', 'fFirst fLast'),
    of('unsigned short', 'fBits2'),
    of('bool', 'fTimeDisplay'),
    of('TString', 'fTimeFormat'),
    of('THashList*', 'fLabels'),
    of('TList*', 'fModLabs'),
  ),
  TAttAxis: declare(
    4,
    0x5c6fff3e,
    [],
    of('int', 'fNdivisions'),
    of('short', 'fAxisColor fLabelColor fLabelFont'),
    of('float', 'fLabelOffset fLabelSize fTickLength fTitleOffset fTitleSize'),
    of('short', 'fTitleColor fTitleFont'),
  ),
};

/** It streams itself, so that files name it only as a base class. */
export const TARRAYD = { version: 1, checksum: 0x7139ef34 };

/** ROOT knows its own classes, so a file need not describe them, and those of some other writers do not. */
export function knownLayout(name: string, version: number): ClassLayout | undefined {
  return CLASSES[name]?.version === version ? CLASSES[name] : undefined;
}
