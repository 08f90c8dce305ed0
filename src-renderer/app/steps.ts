import ChartSpline from '@lucide/svelte/icons/chart-spline';
import Database from '@lucide/svelte/icons/database';
import ListChecks from '@lucide/svelte/icons/list-checks';
import Network from '@lucide/svelte/icons/network';
import Share from '@lucide/svelte/icons/share';
import type { Component } from 'svelte';
import type { Icon } from '../controls/types.ts';
import DataScreen from '../screens/data/DataScreen.svelte';
import EvaluateScreen from '../screens/evaluate/EvaluateScreen.svelte';
import ExportScreen from '../screens/export/ExportScreen.svelte';
import FeaturesScreen from '../screens/features/FeaturesScreen.svelte';
import TrainScreen from '../screens/train/TrainScreen.svelte';
import type { Step } from '../session/navigation.svelte.ts';

export const STEPS: { step: Step; title: string; icon: Icon; screen: Component }[] = [
  { step: 'data', title: 'Data', icon: Database, screen: DataScreen },
  { step: 'features', title: 'Features', icon: ListChecks, screen: FeaturesScreen },
  { step: 'train', title: 'Train', icon: Network, screen: TrainScreen },
  { step: 'evaluate', title: 'Evaluate', icon: ChartSpline, screen: EvaluateScreen },
  { step: 'export', title: 'Export', icon: Share, screen: ExportScreen },
];
