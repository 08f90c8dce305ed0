import { expect } from '@playwright/test';

const MAX_PRESSES = 150;

/** Presses Tab, or another key, until the target has the focus. */
export async function tabTo(target, key = 'Tab') {
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < MAX_PRESSES; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press(key);
  }
  throw new Error(`${key} never reaches ${target}.`);
}
