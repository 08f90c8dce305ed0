import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, type BrowserWindow, type Rectangle, screen } from 'electron';
import { z } from 'zod';

const FIRST_SIZE = { width: 1440, height: 900 };

const placementSchema = z.object({
  bounds: z.object({ x: z.int32(), y: z.int32(), width: z.int32().positive(), height: z.int32().positive() }),
  maximised: z.boolean(),
});
type Placement = z.infer<typeof placementSchema>;

const placementPath = (): string => join(app.getPath('userData'), 'window.json');

function lastPlacement(): Placement {
  try {
    return placementSchema.parse(JSON.parse(readFileSync(placementPath(), 'utf8')));
  } catch {
    const area = screen.getPrimaryDisplay().workArea;
    const x = area.x + Math.max(0, Math.round((area.width - FIRST_SIZE.width) / 2));
    const y = area.y + Math.max(0, Math.round((area.height - FIRST_SIZE.height) / 2));
    return { bounds: { x, y, ...FIRST_SIZE }, maximised: false };
  }
}

function fitInto(area: Rectangle, bounds: Rectangle): Rectangle {
  const width = Math.min(bounds.width, area.width);
  const height = Math.min(bounds.height, area.height);
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
  return { x, y, width, height };
}

/** Where the window was left, moved wholly onto a screen that is attached today. */
export function startingPlacement(): Placement {
  const { bounds, maximised } = lastPlacement();
  return { bounds: fitInto(screen.getDisplayMatching(bounds).workArea, bounds), maximised };
}

export function rememberPlacement(window: BrowserWindow): void {
  const placement: Placement = { bounds: window.getNormalBounds(), maximised: window.isMaximized() };
  try {
    writeFileSync(placementPath(), JSON.stringify(placement));
  } catch {
    // A full disk must not keep the window from closing.
  }
}
