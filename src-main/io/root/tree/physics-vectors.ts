// TLorentzVector, TVector3 and TVector2, which ROOT cannot split into branches. Each component becomes a column.
import type { Decoder, Locate } from './decoders.ts';
import { boundsOf, verifyFit } from './decoders.ts';
import type { Reading } from './leaves.ts';
import { ObjectCursor } from './object-cursor.ts';

const COMPONENTS = new Map([
  ['TVector2', ['fX', 'fY']],
  ['TVector3', ['fX', 'fY', 'fZ']],
  ['TLorentzVector', ['fP.fX', 'fP.fY', 'fP.fZ', 'fE']],
]);

class VectorCursor extends ObjectCursor {
  protected readClass(): boolean {
    return false;
  }

  /** Steps over one vector. Its components are its last bytes, whatever headers come before them. */
  component(index: number, count: number): number {
    const start = this.position;
    this.skipObject();
    verifyFit(this.position - start > 8 * count);
    return this.buffer.readDoubleBE(this.position - 8 * (count - index));
  }
}

function componentDecoder(index: number, count: number, list: boolean, locate: Locate): Decoder {
  return {
    type: 'float64',
    list,
    decode(basket) {
      const bounds = boundsOf(basket);
      const cursor = new VectorCursor(basket.data, 0);
      const offsets = new Uint32Array(basket.entries + 1);
      const values: number[] = [];
      for (let entry = 0; entry < basket.entries; entry++) {
        cursor.position = bounds[entry];
        const end = locate(cursor, bounds[entry + 1]);
        while (cursor.position < end) values.push(cursor.component(index, count));
        verifyFit(cursor.position === end && (list || values.length === entry + 1));
        offsets[entry + 1] = values.length;
      }
      return { values: new Float64Array(values), ...(list && { offsets }) };
    },
  };
}

export function readPhysicsVectors(className: string, list: boolean, locate: Locate): Reading[] | undefined {
  return COMPONENTS.get(className)?.map((name, index, all) => ({
    suffix: `.${name}`,
    decoder: componentDecoder(index, all.length, list, locate),
  }));
}
