import type { SettingValues } from '../../../src-main/contract/settings.ts';
import { session } from '../../session/session.svelte.ts';

/** Kept while the user is on another step. */
export const view = $state<{ tab: 'models' | 'tuning' | 'auto'; autoSeconds: number }>({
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
