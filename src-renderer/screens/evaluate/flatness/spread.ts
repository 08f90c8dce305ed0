import { type EfficiencySpread, SPREAD_EFFICIENCY } from '../../../../src-main/contract/runs/flatness.ts';
import { formatFixed } from '../../../theme/format.ts';

export const spreadText = ({ rms, floor }: EfficiencySpread): string =>
  `RMS ${formatFixed(rms, 3)} at ${100 * SPREAD_EFFICIENCY}% (errors ${formatFixed(floor, 3)})`;
