import type { Frame } from '../../frames/frame.ts';

/** The events on which a model is judged, with its margins for them: the test events, where there are any. */
export interface Judged {
  frame: Frame;
  margins: Float64Array;
}

export function columnValues(frame: Frame, name: string): Float32Array {
  return frame.columns[frame.columns.findIndex((column) => column.name === name)].values();
}
