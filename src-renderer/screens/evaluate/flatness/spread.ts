import type { EfficiencySpread } from '../../../../src-main/contract/runs/flatness.ts';
import { formatFixed } from '../../../theme/format.ts';

export const spreadText = ({ rms, floor }: EfficiencySpread): string =>
  `RMS ${formatFixed(rms, 3)} (errors ${formatFixed(floor, 3)})`;
