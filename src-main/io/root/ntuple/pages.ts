import { ARRAYS, type Numbers, type NumberType, widenUnsigned } from '../../arrays.ts';
import { verify } from '../cursor.ts';
import type { RootFile } from '../file.ts';
import { streamOf, type Segment } from '../table.ts';
import type { StoredColumn } from './descriptor.ts';
import { decodePage } from './encodings.ts';
import {
  CHECKSUM_SIZE,
  FrameCursor,
  readEnvelope,
  withoutChecksum,
  type EnvelopeLink,
  type Locator,
} from './envelope.ts';
import type { CountedStream } from './shapes.ts';

interface Page extends Locator {
  column: StoredColumn;
  count: number;
  hasChecksum: boolean;
}

const ZERO_PAGE_ELEMENTS = 2 ** 16;

const isBig = (values: NodeJS.TypedArray): values is BigInt64Array | BigUint64Array =>
  values instanceof BigInt64Array || values instanceof BigUint64Array;

/** A field may be stored in a narrower column than its type. */
function convert(values: NodeJS.TypedArray, type: NumberType): Numbers {
  if (values instanceof ARRAYS[type]) return values as Numbers;
  if (type === 'int64' && values instanceof Uint32Array) return widenUnsigned(values);
  if (type === 'int64' || type === 'uint64')
    return new ARRAYS[type](Array.from<number | bigint, bigint>(values, BigInt));
  return new ARRAYS[type](isBig(values) ? Array.from(values, Number) : values);
}

/** Reads columns page by page, through every cluster of every group. */
export class PageSource {
  private constructor(
    private readonly file: RootFile,
    /** For each cluster and column, the list of its pages, which is parsed only if it is wanted. */
    private readonly clusters: Buffer[][],
  ) {}

  static async open(file: RootFile, pageLists: EnvelopeLink[]): Promise<PageSource> {
    const clusters: Buffer[][] = [];
    for (const link of pageLists) {
      const envelope = await readEnvelope(file, link);
      envelope.skip(CHECKSUM_SIZE);
      envelope.frame(); // The clusters' ranges of entries, which reading in order does not need.
      for (const cluster of envelope.frames()) clusters.push(cluster.items((list) => list.frame().buffer));
    }
    return new PageSource(file, clusters);
  }

  /** The values of a column, given its form in each of its field's representations. */
  values(alternatives: StoredColumn[], type: NumberType): CountedStream {
    return this.stream(alternatives, type, (pages) =>
      pages.map((page) => ({
        entries: page.count,
        load: async () => ({ values: convert(await this.load(page), type) }),
      })),
    );
  }

  /** The size of each collection, from a column of where they end. */
  sizes(alternatives: StoredColumn[]): CountedStream {
    return this.stream(alternatives, 'int32', (pages) => {
      let endOfPrevious = Promise.resolve(0);
      return pages.map((page) => ({
        entries: page.count,
        load: async () => {
          const loading = this.load(page) as Promise<Float64Array>;
          const start = endOfPrevious;
          endOfPrevious = loading.then((ends) => ends[page.count - 1]).catch(() => NaN);
          return { values: differences(await loading, await start) };
        },
      }));
    });
  }

  private stream(
    alternatives: StoredColumn[],
    type: NumberType,
    segmentsOf: (pages: Page[]) => Segment[],
  ): CountedStream {
    const clusters = this.clusters.map((lists) => alternatives.flatMap((column) => pagesOf(column, lists)));
    const unwritten = Math.max(0, ...alternatives.map((column) => column.firstElement));
    function* segments(): Generator<Segment> {
      for (let left = unwritten; left > 0; left -= ZERO_PAGE_ELEMENTS) {
        const entries = Math.min(left, ZERO_PAGE_ELEMENTS);
        yield { entries, load: async () => ({ values: new ARRAYS[type](entries) }) };
      }
      for (const pages of clusters) yield* segmentsOf(pages);
    }
    const count = clusters.flat().reduce((sum, page) => sum + page.count, unwritten);
    return { ...streamOf(type, count * ARRAYS[type].BYTES_PER_ELEMENT, segments()), length: count };
  }

  private async load({ column, count, position, storedSize, hasChecksum }: Page): Promise<NodeJS.TypedArray> {
    const read = await this.file.fetch(position, storedSize + (hasChecksum ? CHECKSUM_SIZE : 0));
    const stored = hasChecksum ? await withoutChecksum(read) : read;
    return decodePage(await this.file.unpack(stored, Math.ceil((count * column.bits) / 8)), count, column);
  }
}

/** A column has no pages in clusters from before it was added, nor where another representation is in use. */
function pagesOf(column: StoredColumn, lists: Buffer[]): Page[] {
  if (column.id >= lists.length) return [];
  const pages = new FrameCursor(lists[column.id]).items((cursor) => {
    const count = cursor.int32();
    return { column, count: Math.abs(count), hasChecksum: count < 0, ...cursor.locator() };
  });
  return pages.filter(({ count }) => count > 0);
}

function differences(ends: Float64Array, start: number): Int32Array {
  const sizes = new Int32Array(ends.length);
  let valid = true;
  for (let i = 0, previous = start; i < ends.length; previous = ends[i++]) {
    sizes[i] = ends[i] - previous;
    valid &&= sizes[i] >= 0 && sizes[i] === ends[i] - previous;
  }
  verify(valid, "a collection's positions are out of order");
  return sizes;
}
