import type { Stored } from './migration.ts';

/** Version 1 kept the step, the tabs and the chosen models in one flat record. */
export function viewsByName(views: Stored): Stored {
  const named = {
    navigation: { step: views.step },
    data: { tab: views.dataTab },
    features: { current: views.featuresTab },
    train: { tab: views.trainTab },
    evaluate: { tab: views.evaluateTab },
    models: { picked: views.focusedModel, ticked: views.overlaidModels },
  };
  // JSON has no place for what was left undefined.
  return JSON.parse(JSON.stringify(named));
}
