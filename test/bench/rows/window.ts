import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { launchOptions, startEngine } from '../../support/browser.ts';
import { installFinder } from '../clicks/finder.ts';
import { installStopwatch } from '../clicks/stopwatch.ts';
import { summarise } from '../clicks/summary.ts';
import { Visitor } from '../clicks/visitor.ts';
import { labelledFile } from '../labelled-file.ts';
import type { OurTiming, Row } from '../row.ts';
import { dataFolder } from '../table.ts';

const STEPS = ['Data', 'Features', 'Train', 'Evaluate', 'Export'];

/** Starts the engine and Chromium together, as the desktop app does. */
async function inWindow(work: (page, call, startSeconds: number) => Promise<OurTiming[]>) {
  // Playwright cannot be bundled.
  const { chromium } = createRequire(import.meta.url)('@playwright/test');
  const folder = mkdtempSync(join(dataFolder, 'window-'));
  const start = Date.now();
  const [engine, browser] = await Promise.all([startEngine(folder), chromium.launch(launchOptions)]);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.addInitScript(installStopwatch);
    await page.goto(engine.url, { waitUntil: 'commit' });
    const usable = await page.evaluate(async () => {
      while (!document.querySelector('main button')) await stopwatch.painted();
      return Date.now();
    });
    const call = async (name, data = {}) =>
      (await page.request.post(new URL(`/api/${name}`, engine.url).href, { data, timeout: 0 })).json();
    return await work(page, call, (usable - start) / 1000);
  } finally {
    await browser.close();
    await engine.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Typing is the one thing that the visitor cannot make up. */
async function timeEdits(page, visitor: Visitor, column: string) {
  await page.getByRole('combobox', { name: 'New cut' }).fill(`${column} > 0.5`);
  await visitor.time('Data: a new cut', () => page.keyboard.press('Enter'));
  await visitor.press(/› Undo/, { name: 'Data: a new cut, undone' });
  await visitor.press(/› Redo/, { name: 'Data: a new cut, redone' });
  await visitor.press(/Apply cut/, { name: 'Data: a cut turned off' });
}

function clicksRow(name: string, title: string, path: () => string | null, thorough: boolean): Row {
  return {
    name: `window-${name}`,
    title: `${thorough ? 'Every click' : 'Clicks in every panel'}, ${title}`,
    ours() {
      const file = path();
      return inWindow(async (page, call) => {
        await (file ? call('openFiles', { paths: [file] }) : call('openExample'));
        await call('edit', { edit: { settings: { bdt: { trees: 30 } } } });
        const { id } = await call('startRun', { kind: 'train', options: { learner: 'bdt' } });
        const { features } = await call('runResult', { id });
        await page.evaluate(
          installFinder,
          (await call('overview')).columns.map(({ name }) => name),
        );
        await page.evaluate(() => stopwatch.settle());
        const visitor = new Visitor(page, thorough);
        await timeEdits(page, visitor, features[0]);
        await visitor.visitSteps(STEPS);
        return summarise(visitor.clicks);
      });
    },
  };
}

const MOTION_FRAMES = 120;

const startAndMotion: Row = {
  name: 'window-start',
  title: 'The window',
  ours: () =>
    inWindow(async (page, call, seconds) => {
      await call('openExample');
      await page.getByRole('navigation').getByRole('button', { name: 'Features' }).click();
      await page.getByRole('grid', { name: 'Ranking' }).waitFor();
      await page.getByRole('radio', { name: 'Network' }).check();
      await page.getByRole('figure', { name: 'Network of correlations' }).waitFor();
      const frameSeconds = await page.evaluate(async (frames) => {
        const start = await stopwatch.painted();
        for (let frame = 1; frame < frames; frame++) await stopwatch.painted();
        return ((await stopwatch.painted()) - start) / frames / 1000;
      }, MOTION_FRAMES);
      const rate = Math.round(1 / frameSeconds);
      return [
        { part: 'usable, from the start of the engine and Chromium', seconds, limit: 1.5 },
        {
          part: "a frame of the example's network, as it unfolds",
          seconds: frameSeconds,
          figures: [{ text: `60 frames a second, with ${rate}`, met: rate >= 60 }],
        },
      ];
    }),
};

export const rows = [
  startAndMotion,
  clicksRow('example', 'the example', () => null, true),
  clicksRow('long', '1M × 28', () => labelledFile(1_000_000), false),
  clicksRow('wide', '10k × 2,000', () => labelledFile(10_000, 2000), false),
];
