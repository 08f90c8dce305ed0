// Vectors that are stored whole: the old ones, which ROOT cannot split, and those of ROOT::Math. Each component becomes a column.
import { type Locate, locatedItems, verifyFit } from './decoders.ts';
import type { BranchColumn } from './leaves.ts';
import { BYTE_COUNT_FLAG } from './object-cursor.ts';

const COMPONENTS = new Map([
  ['TVector2', ['fX', 'fY']],
  ['TVector3', ['fX', 'fY', 'fZ']],
  ['TLorentzVector', ['fP.fX', 'fP.fY', 'fP.fZ', 'fE']],
]);

const COORDINATES = new Map([
  ['PtEtaPhiM4D', 'fPt fEta fPhi fM'],
  ['PtEtaPhiE4D', 'fPt fEta fPhi fE'],
  ['PxPyPzE4D', 'fX fY fZ fT'],
  ['PxPyPzM4D', 'fX fY fZ fM'],
]);

/** ROOT may name the type Double32_t and still store doubles, so it goes by the count before the version and checksum. */
function coordinateBytes(object: Buffer, count: number): number | undefined {
  return [8, 4].find((width) => {
    const size = 6 + width * count;
    return (
      object.length >= size + 4 && object.readUInt32BE(object.length - size - 4) === BYTE_COUNT_FLAG + size
    );
  });
}

export function readPhysicsVectors(
  className: string,
  list: boolean,
  locate: Locate,
): BranchColumn[] | undefined {
  // A list of ROOT::Math's is stored member by member.
  const system = list ? '' : (/^ROOT::Math::LorentzVector<ROOT::Math::(\w+)</.exec(className)?.[1] ?? '');
  const names =
    COMPONENTS.get(className) ??
    COORDINATES.get(system)
      ?.split(' ')
      .map((name) => `fCoordinates.${name}`);
  return names?.map((name, index, all) => ({
    suffix: `.${name}`,
    decoder: locatedItems('float64', list, locate, (cursor) => {
      const { buffer, position: start } = cursor;
      cursor.skipObject();
      const width = system ? (coordinateBytes(buffer.subarray(start, cursor.position), all.length) ?? 0) : 8;
      // A vector's components are its last bytes, whatever headers come before them.
      verifyFit(width > 0 && cursor.position - start > width * all.length);
      const at = cursor.position - width * (all.length - index);
      return width === 4 ? buffer.readFloatBE(at) : buffer.readDoubleBE(at);
    }),
  }));
}
