import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

async function seriousFaults(page, colorScheme, narrow) {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  // The app has no frames, so axe need not open a second page to merge their results.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
  const { violations } = await narrow(axe).analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id} (${colorScheme}): ${html}\n${failureSummary}`),
    );
}

/** Fails the test on whatever axe-core calls serious or critical in either theme, but lets it go on. */
export async function expectAccessible(page, name) {
  // The themes differ only in their colours.
  const dark = await seriousFaults(page, 'dark', (axe) => axe.withRules('color-contrast'));
  const light = await seriousFaults(page, 'light', (axe) => axe);
  expect.soft([...light, ...dark], `Accessibility of ${name}`).toEqual([]);
}
