import { z } from 'zod';
import { nameOrNull, names, remembered } from '../../session/remembered.svelte.ts';
import { session } from '../../session/session.svelte.ts';

const TABS = [
  'histograms',
  'plane',
  'pairs',
  'columns',
  'rows',
  'cutFlow',
  'mass',
  'reweighting',
  'findings',
] as const;
export type Tab = (typeof TABS)[number];
const ORDERS = ['file', 'separation', 'name'] as const;
export type Order = (typeof ORDERS)[number];

/** What the user is looking at, which is no part of the analysis. */
const state = remembered('data', {
  tab: z.enum(TABS).catch('histograms'),
  search: '',
  order: z.enum(ORDERS).catch('file'),
  featuresOnly: true,
  log: false,
  /** Of the grid, so that closing an enlarged histogram returns to the same place. */
  scrollTop: 0,
  /** The column whose histogram fills the tab. */
  enlarged: nameOrNull,
  comparing: z.enum(['classes', 'samples', 'yields']).catch('classes'),
  bins: z.int().positive().catch(40),
  /** The columns of the 2D plot, and of the pair matrix. */
  plane: names,
  pairs: names,
  /** The dialog of the variations is open. */
  varying: false,
  /** The dialog of what to learn is open. */
  targeting: false,
  /** Set while the label dialog is open: the sample that waits for a label, and the column to start with. */
  labelling: z.object({ sample: z.string(), column: z.string() }).partial().nullable().catch(null),
});

export const view = Object.assign(state, {
  enlarge(column: string): void {
    state.tab = 'histograms';
    state.enlarged = column;
  },

  showPlane(x: string, y: string): void {
    state.tab = 'plane';
    state.plane = [x, y];
  },
});

/** Whether the grid leaves out the other columns, which it cannot while there are no features. */
export const featuresOnly = (): boolean => view.featuresOnly && session.analysis.features.length > 0;
