import type { FigureSettings } from '../marks/paper.svelte.ts';
import { session } from './session.svelte.ts';

export const figureSettings: FigureSettings = {
  get style() {
    return session.analysis.figures;
  },
  change: (style) => session.edit(({ figures }) => ({ figures: { ...figures, ...style } })),
  titleOf: (name) => session.analysis.captions.find(({ column }) => column === name)?.title || name,
};
