import { stat } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { type Entry, openPromise } from 'yauzl';
import { checkExpansion, unreadableFile } from './limits.ts';
import type { Importer } from './reader.ts';

export interface ZipMember {
  name: string;
  /** Unpacked. */
  bytes: number;
  /** Fails at the end if the size or the checksum is wrong. */
  chunks(): AsyncGenerator<Buffer>;
}

/** Excel's .xlsx and NumPy's .npz are both zip archives. */
export const importZip: Importer = async (path, folder, report) => {
  const damaged = (error: unknown): never => {
    if (error instanceof Error && 'syscall' in error) throw error;
    throw unreadableFile(path, 'this zip archive (.xlsx or .npz) is cut short or damaged. Copy it again.');
  };
  const zip = await openPromise(path, { autoClose: false }).catch(damaged);

  async function* chunksOf(entry: Entry): AsyncGenerator<Buffer> {
    let checksum = 0;
    try {
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
    } catch (error) {
      damaged(error);
    }
    if (checksum !== entry.crc32) damaged(null);
  }

  async function listMembers(): Promise<ZipMember[]> {
    const members = [];
    for await (const entry of zip.eachEntry()) {
      members.push({ name: entry.fileName, bytes: entry.uncompressedSize, chunks: () => chunksOf(entry) });
    }
    return members;
  }

  try {
    const members = await listMembers().catch(damaged);
    checkExpansion(
      path,
      (await stat(path)).size,
      members.reduce((sum, { bytes }) => sum + bytes, 0),
    );
    if (members.some(({ name }) => name === 'xl/workbook.xml')) {
      return await (await import('./excel.ts')).importWorkbook(path, members, folder, report);
    }
    const arrays = members.filter(({ name }) => name.endsWith('.npy'));
    if (arrays.length > 0)
      return await (await import('./numpy/index.ts')).importNpz(path, arrays, folder, report);
    const names = members.slice(0, 5).map(({ name }) => name);
    throw unreadableFile(
      path,
      names.includes('mimetype')
        ? 'it is an OpenDocument file. Save it as .xlsx or CSV.'
        : `it is a zip archive (of ${names.join(', ') || 'nothing'}), but not .xlsx or .npz. Unpack it first.`,
    );
  } finally {
    zip.close();
  }
};
