// Reads a condition on one column as the ranges that pass it.
import { pairs } from 'd3-array';
import { InputError } from '../contract/errors.ts';
import { type Interval, intervalText, type MassWindow, overlap } from '../contract/mass-window.ts';
import { arithmeticOf } from './arithmetic.ts';
import { columnsOf } from './names.ts';
import { parseExpression } from './parse.ts';
import { type Expression, numberIn, partsOf } from './syntax.ts';

const isColumn = ({ kind }: Expression): boolean => kind === 'column';

/** Where a comparison of `x`, `x - c` or `abs(x - c)` with a number changes. It is null for any other. */
function turningPoints({ operands }: Expression): number[] | null {
  const [first, second] = operands.map(numberIn);
  const [side, limit] = first === null ? [operands[0], second] : [operands[1], first];
  if (limit === null) return null;
  const isFolded = side.kind === 'call' && side.name === 'abs';
  const inner = isFolded ? side.operands[0] : side;
  const isShifted =
    inner.kind === 'binary' && ['+', '-'].includes(inner.operator) && isColumn(inner.operands[0]);
  const shift = isShifted ? numberIn(inner.operands[1]) : isColumn(inner) ? 0 : null;
  if (shift === null) return null;
  const centre = isShifted && inner.operator === '+' ? -shift : shift;
  return (isFolded ? [centre - limit, centre + limit] : [centre + limit]).map((end) =>
    Number(end.toPrecision(15)),
  );
}

function intervalsOf(text: string, variable: string): Interval[] {
  const found = partsOf(parseExpression(text))
    .filter((part) => part.kind === 'binary' && /^[<>]=?$/.test(part.operator))
    .map(turningPoints);
  if (found.length === 0 || found.includes(null))
    throw new InputError(`"${text}" must compare ${variable}, or abs(${variable} - X), with numbers.`);
  const passes = arithmeticOf(text, [variable]);
  const ends = [...new Set((found as number[][]).flat())].sort((a, b) => a - b);
  if (passes([-Infinity]) || passes([Infinity]))
    throw new InputError(`"${text}" has an open end. An estimate from sidebands needs each range's width.`);
  return pairs(ends).filter(([low, high]) => passes([(low + high) / 2]));
}

/** The background is carried over by the ranges' widths and places, so both must be ranges of one variable. */
export function massWindowOf(windowText: string, sidebandsText: string): MassWindow {
  const [variable, ...others] = new Set([windowText, sidebandsText].flatMap(columnsOf));
  if (variable === undefined || others.length > 0)
    throw new InputError('A window and its sidebands must be ranges of the same one variable.');
  const [[window, ...more], sidebands] = [windowText, sidebandsText].map((text) =>
    intervalsOf(text, variable),
  );
  if (!window || more.length > 0)
    throw new InputError(`A window with sidebands is one range, and "${windowText}" is not.`);
  if (sidebands.length === 0) throw new InputError(`No value of ${variable} passes "${sidebandsText}".`);
  const inside = sidebands.find((sideband) => overlap(sideband, window));
  if (inside)
    throw new InputError(
      `The sideband from ${intervalText(inside)} overlaps the window from ${intervalText(window)}.`,
    );
  return { variable, window, sidebands };
}
