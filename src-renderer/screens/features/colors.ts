import { SERIES, withOpacity } from '../../theme/colors.ts';

export const TICKED = 'var(--accent)';
export const UNTICKED = SERIES[4];
export const HIGHLIGHT = SERIES[1];
export const HIGHLIGHT_WASH = withOpacity(HIGHLIGHT, 0.28);
export const PROBES = SERIES[4];
