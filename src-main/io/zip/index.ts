import { unreadableFile } from '../limits.ts';
import type { Importer } from '../batch.ts';
import { readZip } from './archive.ts';

/** Excel's .xlsx and NumPy's .npz are both zip archives. */
export const importZip: Importer = (path, folder, report, options) =>
  readZip(path, 'zip archive (.xlsx or .npz)', async (members) => {
    if (members.some(({ name }) => name === 'xl/workbook.xml')) {
      return (await import('../excel/index.ts')).importWorkbook(path, members, folder, report, options);
    }
    const arrays = members.filter(({ name }) => name.endsWith('.npy'));
    if (arrays.length > 0) return (await import('../numpy/index.ts')).importNpz(path, arrays, folder, report);
    const names = members.slice(0, 5).map(({ name }) => name);
    throw unreadableFile(
      path,
      names.includes('mimetype')
        ? 'it is an OpenDocument file. Save it as .xlsx or CSV.'
        : `it is a zip archive (of ${names.join(', ') || 'nothing'}), but not .xlsx or .npz. Unpack it first.`,
    );
  });
