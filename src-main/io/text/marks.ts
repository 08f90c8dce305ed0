import { recordFlags } from '../../kernels/delimited.ts';
import { Refusal } from '../refusal.ts';
import { meaningOf } from './spelling.ts';

const { decimalPoint, ambiguousPoint, decimalComma, ambiguousComma } = recordFlags;
export const ANY_MARK = decimalPoint | ambiguousPoint | decimalComma | ambiguousComma;

/** Points and commas are both read as decimal marks. This checks that none can have grouped thousands. */
export class DecimalMarks {
  /** As `recordFlags`. */
  seen = 0;
  readonly #first = new Map<number, string>();

  /** Call it for a row with a mark that has not been seen. */
  note(fields: readonly string[], line: number): void {
    for (const field of fields) {
      const { mark } = meaningOf(field);
      if (!mark || this.seen & mark) continue;
      this.seen |= mark;
      this.#first.set(mark, `"${field}" on line ${line}`);
    }
  }

  check(separator: string): void {
    const has = (marks: number): boolean => (this.seen & marks) !== 0;
    const commaIsDecimal = (has(decimalComma) || separator === ';') && !has(decimalPoint);
    const pointIsDecimal = has(decimalPoint) || !has(decimalComma | ambiguousComma);
    const ambiguous =
      (!commaIsDecimal && this.#first.get(ambiguousComma)) ||
      (!pointIsDecimal && this.#first.get(ambiguousPoint));
    if (!ambiguous) return;
    throw new Refusal(
      `${ambiguous} could have a decimal mark or a thousands separator. ` +
        'Save the numbers with decimal points and without thousands separators',
    );
  }
}
