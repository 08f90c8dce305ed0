import type { Cell } from '../../../../src-main/contract/data/views.ts';
import { formatNumber } from '../../../theme/format.ts';

/** Whole numbers keep every digit, as they may be IDs. */
export function cellText(cell: Cell): string {
  if (Array.isArray(cell)) return `[${cell.map(cellText).join(', ')}]`;
  if (typeof cell === 'number' && !Number.isSafeInteger(cell))
    return formatNumber(cell, 5).replaceAll(',', '');
  return String(cell ?? '–');
}
