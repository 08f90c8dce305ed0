import type { SettingValues } from '../../../src-main/contract/settings.ts';
import { session } from '../../session/session.svelte.ts';

export const TRAIN_TABS = ['models', 'tuning', 'auto'] as const;

/** Kept while the user is on another step. */
export const view = $state<{ tab: (typeof TRAIN_TABS)[number]; autoSeconds: number }>({
  tab: 'models',
  autoSeconds: 60,
});

export function editSettings(
  learner: string,
  update: (values: SettingValues) => SettingValues,
): Promise<void> {
  return session.edit(({ settings }) => ({
    settings: { ...settings, [learner]: update(settings[learner] ?? {}) },
  }));
}
