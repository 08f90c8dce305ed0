import { MAX_LINE_BYTES } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import type { TextStream } from './streams.ts';

/** Longer than any line. */
const BLOCK_BYTES = MAX_LINE_BYTES + 2 ** 16;
/** For the block before, which may still be in use, this one, and the next, which is read meanwhile. */
const ROOMS = 3;
const BYTE_ORDER_MARK = 'efbbbf';

/** The next few megabytes of a text. */
export class TextWindow {
  /** Whether `text` runs to the end. */
  complete = false;
  text: Buffer = Buffer.alloc(0);
  /** Each has space before its block for what is left of the last one. */
  readonly #rooms: Buffer[] = [];
  readonly #headroom: number;
  readonly #blockBytes: number;
  #blocks = 0;
  #next: Promise<number>;

  constructor(private readonly stream: TextStream) {
    this.#headroom = stream.mostBytes < BLOCK_BYTES ? 0 : MAX_LINE_BYTES;
    this.#blockBytes = Math.min(BLOCK_BYTES, stream.mostBytes + 1);
    this.#next = this.#readAhead();
  }

  /** Drops `bytes` from the front. What is left is topped up once it might not hold a whole line. */
  async advance(bytes: number): Promise<void> {
    this.text = this.text.subarray(bytes);
    if (this.complete || this.text.length > MAX_LINE_BYTES) return;
    const length = await this.#next;
    const room = this.#rooms[this.#blocks++ % ROOMS];
    const start = this.#headroom - this.text.length;
    this.text.copy(room, start);
    this.text = room.subarray(start, this.#headroom + length);
    if (this.#blocks === 1 && this.text.toString('hex', 0, 3) === BYTE_ORDER_MARK)
      this.text = this.text.subarray(3);
    this.complete = length < this.#blockBytes;
    if (!this.complete) this.#next = this.#readAhead();
    if (!this.text.includes(0)) return;
    throw new Refusal(
      'it holds zero bytes, so it is damaged, or is not a ROOT, text, Parquet, Excel or NumPy file',
    );
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#next]);
    await this.stream.close();
  }

  #readAhead(): Promise<number> {
    const room = (this.#rooms[this.#blocks % ROOMS] ??= Buffer.allocUnsafeSlow(
      this.#headroom + this.#blockBytes,
    ));
    const reading = this.#fill(room.subarray(this.#headroom));
    reading.catch(() => undefined); // It is awaited later.
    return reading;
  }

  async #fill(block: Buffer): Promise<number> {
    let length = 0;
    for (let count = -1; count !== 0 && length < block.length; length += count) {
      count = await this.stream.read(block.subarray(length));
    }
    return length;
  }
}
