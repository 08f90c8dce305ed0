import { type BrowserWindow, powerSaveBlocker } from 'electron';
import type { JobStatus } from '../../contract/api.ts';

const NO_BAR = -1;
const INDETERMINATE = 2;

/** Gives a function that shows the oldest running job on the dock or taskbar, and holds off sleep meanwhile. */
export function activityOf(window: BrowserWindow): (jobs: JobStatus[]) => void {
  let blocker: number | undefined;
  return (jobs) => {
    const running = jobs.find(({ queued }) => !queued);
    window.setProgressBar(running ? (running.fraction ?? INDETERMINATE) : NO_BAR);
    if (jobs.length > 0) {
      // The screen may still turn off.
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
}
