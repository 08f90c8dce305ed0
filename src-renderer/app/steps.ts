import ChartSpline from '@lucide/svelte/icons/chart-spline';
import Database from '@lucide/svelte/icons/database';
import ListChecks from '@lucide/svelte/icons/list-checks';
import Network from '@lucide/svelte/icons/network';
import Share from '@lucide/svelte/icons/share';
import type { Component } from 'svelte';
import type { Icon } from '../controls/types.ts';
import type { Step } from '../session/navigation.svelte.ts';

const screens = import.meta.glob<Component>('../screens/*/*Screen.svelte', {
  eager: true,
  import: 'default',
});
const screen = (name: string): Component => screens[`../screens/${name.toLowerCase()}/${name}Screen.svelte`];

export const STEPS: { step: Step; title: string; icon: Icon; screen: Component }[] = [
  { step: 'data', title: 'Data', icon: Database, screen: screen('Data') },
  { step: 'features', title: 'Features', icon: ListChecks, screen: screen('Features') },
  { step: 'train', title: 'Train', icon: Network, screen: screen('Train') },
  { step: 'evaluate', title: 'Evaluate', icon: ChartSpline, screen: screen('Evaluate') },
  { step: 'export', title: 'Export', icon: Share, screen: screen('Export') },
];
