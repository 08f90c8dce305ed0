import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { Engine } from '../../src-main/engine/engine.ts';
import { isWindows } from './system.ts';

/** An engine with the files open, which is closed after the test. */
export async function engineWith(...paths) {
  const engine = new Engine();
  onTestFinished(() => engine.close());
  if (paths.length > 0) await engine.api.openFiles({ paths });
  return engine;
}

/** Resolves at the run's first live point. */
export function firstPoint(engine, id) {
  return new Promise((resolve, reject) => {
    engine.listen(({ run, points }) => run === id && points.length > 0 && resolve());
    engine.runs.record(id).result.catch(reject);
  });
}

/** The IDs of the job processes that a process has started. */
export function childrenOf(parent) {
  if (isWindows)
    return (execFileSync('children', [String(parent)], { encoding: 'utf8' }).match(/\d+/g) ?? []).map(Number);
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  return lines.filter((line) => line.includes(`child.js ${parent} `)).map((line) => parseInt(line));
}
