import { componentsOf } from '../../../features/components.ts';
import { correlationsOf } from '../../../features/correlations.ts';
import type { RunCode } from '../../run.ts';

export const correlateRun: RunCode<'correlate'> = ({ method, among, part }, { frames }) => {
  const correlations = correlationsOf(frames[part], method, among);
  // Later digits are the rounding of float32, and would double the size of the result.
  const matrix = correlations.matrix.map((row) => row.map((value) => Math.round(value * 1e7) / 1e7));
  return { ...correlations, matrix };
};

export const componentsRun: RunCode<'components'> = ({ part }, { frames, seed }) =>
  componentsOf(frames[part], seed);
