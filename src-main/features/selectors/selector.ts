import type { Design } from '../../contract/design.ts';
import { QUICK_LEARNER, type Selection, type SelectorPlot } from '../../contract/runs/features/selection.ts';
import type {
  ChoiceSetting,
  Method,
  NumberSetting,
  SettingDeclarations,
  Settings,
} from '../../contract/settings.ts';
import type { Frame } from '../../frames/frame.ts';
import { learners } from '../../learners/index.ts';
import type { TrialContext } from '../../validation/cross-validate.ts';

export interface SelectorContext extends TrialContext {
  /** This is the learner that the setting `model` names, with its own settings. */
  design: Design;
  /** Offers the plot so far. It is drawn only now and then, so this is cheap to call at every step. */
  show(plot: () => SelectorPlot): void;
}

export interface Selector<D extends SettingDeclarations = SettingDeclarations> extends Method {
  settings: D;
  /** The frame holds training events only. */
  select(frame: Frame, settings: Settings<D>, context: SelectorContext): Selection;
}

export function defineSelector<const D extends SettingDeclarations>(selector: Selector<D>): Selector {
  return selector as Selector;
}

export function namesOf({ columns }: Frame, indices: number[]): string[] {
  return indices.map((index) => columns[index].name);
}

export function eventsSetting(max: number): NumberSetting {
  const help = 'Models are trained on at most this many events.';
  return { type: 'integer', label: 'Events', help, default: max, min: 100, max: 1e8 };
}

/** These are the settings of every selector that scores features by cross-validating a learner. */
export function wrapperSettings(defaults: { events: number; folds: number }): {
  model: ChoiceSetting;
  events: NumberSetting;
  folds: NumberSetting;
} {
  return {
    model: {
      type: 'choice',
      label: 'Learner',
      help: 'What scores a set of features: a quick BDT, or any learner with its settings from the Train step.',
      default: QUICK_LEARNER,
      choices: [QUICK_LEARNER, ...learners.map(({ name }) => name)],
    },
    events: eventsSetting(defaults.events),
    folds: {
      type: 'integer',
      label: 'Folds',
      help: 'The folds of the cross-validation that scores a set.',
      default: defaults.folds,
      min: 2,
      max: 20,
    },
  };
}
