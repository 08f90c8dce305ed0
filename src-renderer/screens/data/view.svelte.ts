import { session } from '../../session/session.svelte.ts';

export const DATA_TABS = ['histograms', 'plane', 'pairs', 'columns', 'rows', 'cutFlow', 'findings'] as const;
export type Tab = (typeof DATA_TABS)[number];
export type Order = 'file' | 'separation' | 'name';

/** What the user is looking at. It outlives a visit to another step, but is no part of the analysis. */
class View {
  tab = $state<Tab>('histograms');
  search = $state('');
  order = $state<Order>('file');
  featuresOnly = $state(true);
  log = $state(false);
  /** The column whose histogram fills the tab. */
  enlarged = $state<string | null>(null);
  comparing = $state<'classes' | 'samples' | 'yields'>('classes');
  bins = $state(40);
  /** The columns of the 2D plot, and of the pair matrix. */
  plane = $state.raw<string[]>([]);
  pairs = $state.raw<string[]>([]);
  /** Set while the label dialog is open: the sample that waits for a label, and the column to start with. */
  labelling = $state.raw<{ sample?: string; column?: string } | null>(null);

  enlarge(column: string): void {
    this.tab = 'histograms';
    this.enlarged = column;
  }

  showPlane(x: string, y: string): void {
    this.tab = 'plane';
    this.plane = [x, y];
  }
}

export const view = new View();

/** Whether the grid leaves out the other columns, which it cannot while there are no features. */
export const featuresOnly = (): boolean => view.featuresOnly && session.analysis.features.length > 0;
