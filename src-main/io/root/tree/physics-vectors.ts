// TLorentzVector, TVector3 and TVector2, which ROOT cannot split into branches. Each component becomes a column.
import { type Locate, locatedItems, verifyFit } from './decoders.ts';
import type { BranchColumn } from './leaves.ts';

const COMPONENTS = new Map([
  ['TVector2', ['fX', 'fY']],
  ['TVector3', ['fX', 'fY', 'fZ']],
  ['TLorentzVector', ['fP.fX', 'fP.fY', 'fP.fZ', 'fE']],
]);

export function readPhysicsVectors(
  className: string,
  list: boolean,
  locate: Locate,
): BranchColumn[] | undefined {
  return COMPONENTS.get(className)?.map((name, index, all) => ({
    suffix: `.${name}`,
    decoder: locatedItems('float64', list, locate, (cursor) => {
      const start = cursor.position;
      cursor.skipObject();
      // A vector's components are its last bytes, whatever headers come before them.
      verifyFit(cursor.position - start > 8 * all.length);
      return cursor.buffer.readDoubleBE(cursor.position - 8 * (all.length - index));
    }),
  }));
}
