// A packed folder holds a whole run: its events and its request. The search can then go on where the cluster is.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { BATCH_KINDS } from '../../contract/cluster.ts';
import { InputError } from '../../contract/errors.ts';
import { readJson, requireThisVersion, writerSchema } from './folder.ts';

export const PACKED_NAME = 'run.json';

const packedSchema = z.object({
  writer: writerSchema,
  kind: z.enum(BATCH_KINDS),
  options: z.unknown(),
  /** The hash of its request, by which a session knows the results for its own. */
  id: z.string(),
  parts: z.array(z.enum(['train', 'test'])),
  /** The rest of what the run's job is given. */
  job: z.looseObject({}),
});
export type Packed = z.infer<typeof packedSchema>;

export const packedFrame = (folder: string, part: string): string => join(folder, part);

export function readPacked(folder: string): Packed {
  const path = join(folder, PACKED_NAME);
  if (!existsSync(path)) throw new InputError(`${folder} is not a packed run: it has no ${PACKED_NAME}.`);
  requireThisVersion(readJson(path, z.object({ writer: writerSchema })).writer, folder);
  return readJson(path, packedSchema);
}
