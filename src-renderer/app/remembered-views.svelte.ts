import { untrack } from 'svelte';
import { z } from 'zod';
import { DATA_TABS, view as dataView } from '../screens/data/view.svelte.ts';
import { EVALUATE_TABS, view as evaluateView } from '../screens/evaluate/view.svelte.ts';
import { FEATURES_TABS, views as featuresViews } from '../screens/features/workbench.svelte.ts';
import { TRAIN_TABS, view as trainView } from '../screens/train/view.svelte.ts';
import { call } from '../session/client.ts';
import { models } from '../session/models.svelte.ts';
import { navigation } from '../session/navigation.svelte.ts';
import { session } from '../session/session.svelte.ts';
import { STEPS } from './steps.ts';

// They come from a file, so whatever is missing or unknown takes its default.
const schema = z.object({
  step: z.enum(STEPS.map(({ step }) => step)).catch('data'),
  dataTab: z.enum(DATA_TABS).catch('histograms'),
  featuresTab: z.enum(FEATURES_TABS).catch('ranking'),
  trainTab: z.enum(TRAIN_TABS).catch('models'),
  evaluateTab: z.enum(EVALUATE_TABS).catch('overview'),
  focusedModel: z.string().nullable().catch(null),
  overlaidModels: z.array(z.string()).nullable().catch(null),
});
type Remembered = z.infer<typeof schema>;

const current = (): Remembered => ({
  step: navigation.step,
  dataTab: dataView.tab,
  featuresTab: featuresViews.current,
  trainTab: trainView.tab,
  evaluateTab: evaluateView.tab,
  focusedModel: models.picked,
  overlaidModels: models.ticked,
});

function restore(views: Remembered): void {
  navigation.step = views.step;
  dataView.tab = views.dataTab;
  featuresViews.current = views.featuresTab;
  trainView.tab = views.trainTab;
  evaluateView.tab = views.evaluateTab;
  models.picked = views.focusedModel;
  models.ticked = views.overlaidModels;
}

/** Keeps the window's place in the session. Call it while the app's component starts. */
export function rememberViews(): void {
  let restoredEpoch = $state<number>();

  $effect(() => {
    if (!session.ready) return;
    const { epoch } = session;
    const before = JSON.stringify(untrack(current));
    void call('views', {}).then((views) => {
      if (epoch !== session.epoch) return;
      // A user who has already moved on is not pulled back.
      if (JSON.stringify(current()) === before) restore(schema.parse(views));
      restoredEpoch = epoch;
    });
  });

  $effect(() => {
    if (restoredEpoch === session.epoch) void call('rememberViews', { views: current() });
  });
}
