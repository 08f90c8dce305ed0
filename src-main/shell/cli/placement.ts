// Where a command's trials are done.
import type { BatchKind, Placement } from '../../contract/cluster.ts';
import { InputError } from '../../contract/errors.ts';
import type { OptionsOf } from '../../contract/runs/index.ts';
import type { Engine } from '../../engine/engine.ts';
import { clusterOf, type PlacementFlags } from '../../engine/flags/cluster.ts';
import type { Outcome } from './command.ts';

/** It is called before any file is read, so that what cannot work is refused at once. */
export async function placementOf(flags: PlacementFlags): Promise<Placement | undefined> {
  const [cluster, { pack, collect }] = [clusterOf(flags), flags];
  if ([cluster, pack, collect].filter((given) => given !== undefined).length > 1)
    throw new InputError(
      'Give only one of --cluster, --pack and --collect. A packed folder is given its scheduler when it is submitted.',
    );
  if (collect !== undefined)
    return { collect, id: (await import('../../engine/cluster/runs.ts')).finishedRun(collect).id };
  if (cluster) await (await import('../../engine/cluster/with-batch.ts')).requireScheduler(cluster);
  return cluster && { cluster };
}

export async function packed<K extends BatchKind>(
  engine: Engine,
  kind: K,
  options: OptionsOf<K>,
  folder: string,
): Promise<Outcome> {
  await engine.api.packRun({ kind, options, folder });
  return {
    json: { folder },
    text: `Wrote ${folder}. Copy it to the cluster, and run "separatrix submit" on it there. Its README.txt has the steps.`,
  };
}
