// A saved session is a zip of JSON and Parquet.
import { createWriteStream } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { sum } from 'd3-array';
import { ZipFile } from 'yazl';
import { fileError, InputError } from '../contract/errors.ts';
import type { Report } from '../contract/progress.ts';
import { readError } from '../io/refusal.ts';
import { readZip } from '../io/zip.ts';
import { requireDisk } from '../frames/room.ts';
import {
  filesOfRun,
  INDEX_NAME,
  PART_NAME,
  RUN_FILE_NAME,
  RUNS_FOLDER,
  sessionFile,
  type SessionIndex,
  withPartPaths,
} from './session-file.ts';
import { migrateRuns } from './session-runs.ts';
import { parseWithVersion, readText } from './versioned-json.ts';

const CHUNK_BYTES = 1 << 20;

export interface PackOrder {
  /** Its parts' paths are those on disk. */
  index: SessionIndex;
  /** Holds the runs' folder. */
  workspace: string;
  /** A new file, which the caller moves into place. */
  path: string;
}

export async function packSession({ index, workspace, path }: PackOrder, report: Report): Promise<null> {
  const files: { name: string; source: string }[] = [];
  const packed = withPartPaths(
    index,
    (source) => files[files.push({ name: `events/${files.length}.parquet`, source }) - 1].name,
  );
  for (const { id } of index.runs)
    for (const name of await filesOfRun(workspace, id)) files.push({ name, source: join(workspace, name) });
  let total = 0;
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(JSON.stringify(packed)), INDEX_NAME);
  for (const { name, source } of files) {
    const { size } = await stat(source).catch((error: unknown) => {
      throw fileError(error, `Cannot save the events of ${source}`);
    });
    total += size;
    // Measured numbers barely shrink, and deflating them would take ten times as long as the rest.
    zip.addFile(source, name, { compressionLevel: name.endsWith('.json') ? 1 : 0 });
  }
  zip.end();
  const file = createWriteStream(path, { flush: true, highWaterMark: CHUNK_BYTES });
  zip.on('error', (error: Error) => file.destroy(error));
  zip.outputStream.on('data', () => report({ fraction: Math.min(file.bytesWritten / total, 1) }));
  await pipeline(zip.outputStream, file);
  return null;
}

/** Unpacks into an empty folder, and gives the index with its parts' paths there. */
export async function unpackSession(
  { path, folder }: { path: string; folder: string },
  report: Report,
): Promise<SessionIndex> {
  const damaged = (cause: string): InputError => new InputError(`${path} is damaged: ${cause}.`);
  const unpacked = new Set<string>();
  await readZip(path, 'file, if it is a Separatrix session,', async (members) => {
    const wanted = members.filter(
      ({ name }) => name === INDEX_NAME || PART_NAME.test(name) || RUN_FILE_NAME.test(name),
    );
    if (!wanted.some(({ name }) => name === INDEX_NAME))
      throw new InputError(`${path} is not a Separatrix session.`);
    await requireDisk(
      sum(wanted, ({ bytes }) => bytes),
      `Opening ${path}`,
      folder,
    );
    for (const { name, chunks } of wanted) {
      report({ fraction: unpacked.size / wanted.length });
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await pipeline(chunks, createWriteStream(join(folder, name), { highWaterMark: CHUNK_BYTES })).catch(
        (error: unknown) => {
          throw fileError(error, `Cannot unpack ${path} in ${folder}`);
        },
      );
      unpacked.add(name);
    }
  }).catch((error: unknown) => {
    throw readError(error, path);
  });

  const { content: index, version } = parseWithVersion(
    sessionFile,
    await readText(join(folder, INDEX_NAME), path),
    path,
  );
  if (index.runs.some(({ id, failure }) => !failure && !unpacked.has(`${RUNS_FOLDER}/${id}/result.json`)))
    throw damaged('a result is missing');
  await migrateRuns(index, version, folder, path);
  return withPartPaths(index, (name) => {
    if (PART_NAME.test(name) && unpacked.has(name)) return join(folder, name);
    throw damaged('some of its events are missing');
  });
}
