import type { Variation } from '../../../../src-main/contract/analysis.ts';
import type { Option } from '../../../controls/types.ts';

export const VARIATION_KINDS: Option<Variation['kind']>[] = [
  { value: 'weight', label: 'Weight' },
  { value: 'tree', label: 'Tree' },
  { value: 'suffix', label: 'Suffix' },
];

export const EXAMPLES: Record<Variation['kind'], string> = {
  weight: 'nominal * puWeightUp / puWeight',
  tree: 'Events_jesUp',
  suffix: '_jesUp',
};
