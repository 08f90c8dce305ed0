import type { Analysis } from '../../../../src-main/contract/analysis.ts';
import type { Reweighter } from '../../../../src-main/contract/reweighting.ts';
import { samplesAmong } from '../../../../src-main/contract/runs/reweight.ts';
import { listed } from '../../../../src-main/contract/wording.ts';

export const namesAmong = (analysis: Analysis, numbers: number[]): string =>
  listed(samplesAmong(analysis, numbers).map(({ name }) => name)) || 'nothing';

export const reweighterText = (analysis: Analysis, { from, to, variables, region }: Reweighter): string =>
  `From ${namesAmong(analysis, from)} to ${namesAmong(analysis, to)}, in ${listed(variables) || 'no variable'}` +
  `${region === null ? '' : `, learned where ${region}`}.`;
