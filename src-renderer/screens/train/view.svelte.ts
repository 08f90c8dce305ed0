import { z } from 'zod';
import type { SettingValues } from '../../../src-main/contract/settings.ts';
import { remembered } from '../../session/remembered.svelte.ts';
import { session } from '../../session/session.svelte.ts';

export const view = remembered('train', {
  tab: z.enum(['models', 'tuning', 'auto']).catch('models'),
  autoSeconds: 60,
  autoConstructs: true,
});

export function editSettings(
  learner: string,
  update: (values: SettingValues) => SettingValues,
): Promise<void> {
  return session.edit(({ settings }) => ({
    settings: { ...settings, [learner]: update(settings[learner] ?? {}) },
  }));
}
