import { constants } from 'node:os';
import type { Engine } from '../../engine/engine.ts';
import type { CommonFlags } from './command.ts';

/** Starts an engine that is closed, with its children and files, if the process is told to stop. */
export async function startEngine({ seed, threads }: CommonFlags): Promise<Engine> {
  const { Engine } = await import('../../engine/engine.ts');
  const engine = new Engine(threads);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(
      signal,
      () => void engine.close().finally(() => process.exit(128 + constants.signals[signal])),
    );
  }
  if (seed !== undefined) await engine.api.edit({ edit: { seed } });
  return engine;
}
