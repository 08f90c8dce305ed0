import type { Group } from '../../src-main/contract/data/views.ts';
import { BACKGROUND, SERIES, SIGNAL } from '../theme/colors.ts';

export const GROUPS: Group[] = ['signal', 'background', 'unlabelled'];

export const GROUP_LOOKS: Record<Group, { label: string; color: string }> = {
  signal: { label: 'Signal', color: SIGNAL },
  background: { label: 'Background', color: BACKGROUND },
  unlabelled: { label: 'Data', color: SERIES[4] },
};
