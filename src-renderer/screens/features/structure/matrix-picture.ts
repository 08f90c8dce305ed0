import { rgb } from 'd3';
import { BACKGROUND, SIGNAL } from '../../../theme/colors.ts';

export function largestSize(matrix: number[][]): number {
  let largest = 0;
  for (const row of matrix)
    for (let at = 0; at < row.length; at++) largest = Math.max(largest, Math.abs(row[at]));
  return largest;
}

/**
 * One pixel for each pair of a row and a column. Where there are more pairs than `room` has pixels, a pixel shows the
 * strongest of its pairs, so that a lone copy among thousands of features is still seen.
 */
export function matrixPicture(
  matrix: number[][],
  rows: number[],
  columns: number[],
  fullScale: number,
  room: { width: number; height: number },
): OffscreenCanvas {
  const width = Math.min(columns.length, Math.ceil(room.width));
  const height = Math.min(rows.length, Math.ceil(room.height));
  const pixelOf = Int32Array.from(columns, (_, at) => (at * width) / columns.length);
  const strongest = new Float32Array(width * height);
  rows.forEach((feature, place) => {
    const [row, start] = [matrix[feature], Math.floor((place * height) / rows.length) * width];
    for (let at = 0; at < columns.length; at++) {
      const value = row[columns[at]];
      if (Math.abs(value) > Math.abs(strongest[start + pixelOf[at]])) strongest[start + pixelOf[at]] = value;
    }
  });

  const image = new ImageData(width, height);
  const [{ data }, positive, negative] = [image, rgb(SIGNAL), rgb(BACKGROUND)];
  for (let at = 0; at < strongest.length; at++) {
    const { r, g, b } = strongest[at] < 0 ? negative : positive;
    data[4 * at] = r;
    data[4 * at + 1] = g;
    data[4 * at + 2] = b;
    data[4 * at + 3] = (255 * Math.abs(strongest[at])) / fullScale;
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}
