import { askUser } from '../controls/question.svelte.ts';

export async function agreesToUnblind(): Promise<boolean> {
  const warning =
    'This shows the data in the signal-like region of the score. Choices that you make after seeing them may bias your result.';
  return (await askUser('Unblind the data?', warning, ['Unblind'])) !== null;
}
