// A figure is drawn for paper while it is being saved, and always in the report.
import { createContext } from 'svelte';
import type { FigureStyle } from '../../src-main/contract/figures.ts';
import { IN_REPORT } from '../controls/Interactive.svelte';

/** What the session says about all its figures. */
export interface FigureSettings {
  readonly style: FigureStyle;
  change(style: Partial<FigureStyle>): Promise<void>;
  /** The title of a column that has one, and any other text as it is. */
  titleOf(name: string): string;
}

export const [getFigureSettings, setFigureSettings] = createContext<FigureSettings>();

// eslint-disable-next-line local/stray-state -- It lasts as long as a save.
export const saving = $state({ count: 0 });

/** While it holds, plots leave out whatever is only the state of the window. */
export const onPaper = (): boolean => IN_REPORT || saving.count > 0;

/** Gives what a plot calls a column: on paper its title, and in the window the name that the user works with. */
export function columnNamer(): (name: string) => string {
  const { titleOf } = getFigureSettings();
  return (name) => (onPaper() ? titleOf(name) : name);
}

export const PIXELS_PER_MM = 96 / 25.4;
/** Picture elements to a pixel, for 300 to the inch. */
export const PRINT_DENSITY = 300 / 96;
